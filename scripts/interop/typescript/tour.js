// What the clients of both TypeScript SDKs do, where their interfaces agree.
import assert from "node:assert/strict";
import { INDEX } from "./features.js";

export const CAPABILITIES = { elicitation: {}, sampling: {}, roots: { listChanged: true } };
export const ANSWERS = {
  "elicitation/create": { action: "accept", content: { name: "Ada", age: 36 } },
  "sampling/createMessage": { role: "assistant", model: "stock", content: { type: "text", text: "Teal." } },
  "roots/list": { roots: [{ uri: "file:///project", name: "project" }] },
};

/** Returns the names of the server's tools. `call` takes a tool's params and the request's options. */
export async function tour(client, revision, call) {
  const { tools } = await client.listTools();
  await client.listResources();
  await client.listResourceTemplates();
  await client.listPrompts();
  for (const uri of [INDEX, "note://logo", "note://days/monday"]) await client.readResource({ uri });
  await assert.rejects(client.readResource({ uri: "note://missing" }));
  await client.getPrompt({ name: "plan", arguments: { day: "monday" } });
  const typed = { ref: { type: "ref/prompt", name: "plan" }, argument: { name: "day", value: "t" } };
  assert.deepEqual((await client.complete(typed)).completion.values, ["tuesday", "thursday"]);

  const said = async (name, values = {}) =>
    JSON.stringify(await call({ name, arguments: values }, { onprogress() {} }));
  assert.match(await said("add", { a: 40, b: 2, unit: "µm" }), /42/);
  assert.match(await said("count"), /Counted/);
  assert.match(await said("picture"), /image\/png/);
  assert.match(await said("fail"), /"isError":true/);
  assert.match(await said("sample"), /Teal/);
  assert.match(await said("roots"), /project/);
  if (revision >= "2025-06-18") assert.match(await said("elicit"), /Ada/);
  assert.match(await said("touch"), /Touched/);
  return tools.map(({ name }) => name);
}

/** The tour, between the requests that only the handshake revisions have. */
export async function handshakeTour(client, revision, call) {
  const { logging, resources } = client.getServerCapabilities();
  await client.ping();
  if (logging) await client.setLoggingLevel("debug");
  if (resources.subscribe) await client.subscribeResource({ uri: INDEX });
  const tools = await tour(client, revision, call);
  if (resources.subscribe) await client.unsubscribeResource({ uri: INDEX });
  await client.sendRootsListChanged();
  return tools;
}

/** `transports` has an SDK's three classes. The words are `stdio CMD...`, `http URL` or `sse URL`. */
export function openTransport(transports, [kind, command, ...args]) {
  return new transports[kind](kind === "stdio" ? { command, args } : new URL(command));
}
