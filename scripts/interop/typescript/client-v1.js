// Usage: client-v1.js REVISION (stdio CMD... | http URL | sse URL)
// This SDK always offers its newest revision, so REVISION only says what the server will choose.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport as sse } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport as stdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as http } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import * as types from "@modelcontextprotocol/sdk/types.js";
import { ANSWERS, CAPABILITIES, handshakeTour, openTransport } from "./tour.js";

const [revision, ...target] = process.argv.slice(2);
const client = new Client(
  { name: "interop-typescript-v1", version: "1.0.0" },
  { capabilities: CAPABILITIES },
);
for (const schema of [
  types.ElicitRequestSchema,
  types.CreateMessageRequestSchema,
  types.ListRootsRequestSchema,
])
  client.setRequestHandler(schema, ({ method }) => ANSWERS[method]);

const transport = openTransport({ stdio, http, sse }, target);
await client.connect(transport);
await handshakeTour(client, revision, (params, options) => client.callTool(params, undefined, options));
if (client.getServerCapabilities().tasks) {
  const { tasks } = client.experimental;
  let last;
  for await (last of tasks.callToolStream({ name: "later", arguments: {} }, undefined, { task: {} }));
  assert.equal(last.result.content[0].text, "Done.");
  await tasks.listTasks();
}
await transport.terminateSession?.();
await client.close();
