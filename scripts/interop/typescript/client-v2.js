// Usage: client-v2.js REVISION (stdio CMD... | http URL | sse URL)
import assert from "node:assert/strict";
import {
  Client,
  LOG_LEVEL_META_KEY,
  SSEClientTransport as sse,
  StreamableHTTPClientTransport as http,
} from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { StdioClientTransport as stdio } from "@modelcontextprotocol/client/stdio";
import { INDEX } from "./features.js";
import { ANSWERS, CAPABILITIES, handshakeTour, openTransport, tour } from "./tour.js";

const [revision, ...target] = process.argv.slice(2);
const isStateless = revision >= "2026-07-28";
const tasks = new TasksClientExtension();
const negotiation = isStateless
  ? { versionNegotiation: { mode: "auto" }, extensions: [tasks] }
  : { supportedProtocolVersions: [revision] };
const client = new Client(
  { name: "interop-typescript-v2", version: "1.0.0" },
  { capabilities: CAPABILITIES, ...negotiation },
);
for (const [method, result] of Object.entries(ANSWERS)) client.setRequestHandler(method, () => result);

async function statelessTour() {
  const subscription = await client.listen({ promptsListChanged: true, resourceSubscriptions: [INDEX] });
  const _meta = { [LOG_LEVEL_META_KEY]: "debug" };
  const tools = await tour(client, revision, (params, options) =>
    client.callTool({ ...params, _meta }, options),
  );
  await subscription.close();
  if (!tools.includes("later")) return;
  const { taskId } = (await tasks.callTool({ name: "later", arguments: {} })).task;
  async function onUpdate({ inputRequests }) {
    for (const [key, { method }] of Object.entries(inputRequests ?? {}))
      await tasks.update(taskId, { [key]: ANSWERS[method] });
  }
  assert.equal((await tasks.waitFor(taskId, { onUpdate })).status, "completed");
}

const transport = openTransport({ stdio, http, sse }, target);
await client.connect(transport);
if (isStateless) await statelessTour();
else await handshakeTour(client, revision, (params, options) => client.callTool(params, options));
await transport.terminateSession?.();
await client.close();
