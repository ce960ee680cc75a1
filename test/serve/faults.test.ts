import { describe, expect, test } from "vitest";
import { listFaults } from "../../src/serve/index.js";
import { FOREIGN_ORIGIN } from "../../src/spec/headers.js";
import { META } from "../../src/spec/names.js";
import { isStateless } from "../../src/spec/revisions.js";
import { Client, WITH_TASKS } from "./client.js";
import { symptomsOf } from "./symptoms.js";

const ask = (method, params) => (client) => client.post(method, params);
const read = (uri) => ask("resources/read", { uri });
const call = (name, values, more) => (client) => client.call(name, values, more);
const listTools = (client) => client.list("tools/list", "tools");
const anyRequest = ask("tools/list");
const discover = (client) => client.request("server/discover");

async function secondPage(client) {
  const { result } = await client.request("resources/list");
  await client.request("resources/list", { cursor: result.nextCursor });
}

const listenThen = (notifications, tool) => async (client) => {
  client.post("subscriptions/listen", { notifications });
  // Nothing says when an unacknowledged subscription stands, so the change is repeated until it is heard.
  while (!client.received.some(({ method }) => /list_changed|updated/.test(method)))
    await client.call(tool, {});
};

const inTurn =
  (...steps) =>
  async (client) => {
    for (const step of steps) await step(client);
  };

/** For each fault: what proves it (a rule's id, "crash" or "silence"), and the client's steps. */
const SCENARIOS = {
  "stdout-banner": ["?", anyRequest],
  "stdout-debug-line": ["?", read("demo://missing")],
  "reply-to-notification": ["?", anyRequest],
  "string-id-as-number": ["?", (client) => client.post("tools/list", {}, "77")],
  "big-id-rounded": ["?", (client) => client.post("tools/list", {}, 2n ** 53n + 1n)],
  "id-zero-ignored": ["silence", (client) => client.post("tools/list", {}, 0)],
  "result-with-null-error": ["?", ask("prompts/list")],
  "error-code-string": ["?", call("no_such_tool", {})],
  "answered-twice": ["?", read("demo://empty")],
  "batch-answer-incomplete": [
    "silence",
    (client) => client.send([client.build("ping"), client.build("ping")]),
  ],
  "merged-lines-lost": [
    "silence",
    (client) =>
      client.write(
        [client.build("tools/list"), client.build("prompts/list")].map((one) => JSON.stringify(one)),
      ),
  ],
  "ping-method-not-found": ["?", ask("ping")],
  "result-type-missing": ["?", inTurn(discover, call("echo", { text: "a" }))],
  "next-cursor-null": ["?", listTools],
  "cursor-never-advances": ["?", secondPage],
  "cache-scope-varies": ["?", secondPage],
  "cache-hints-missing": ["?", read("demo://readme")],
  "retired-error-code": ["?", inTurn(discover, read("demo://missing"))],
  "input-schema-invalid": ["?", listTools],
  "structured-content-null": ["?", inTurn(listTools, call("statistics", { values: [] }))],
  "structured-content-missing": ["?", inTurn(listTools, call("forecast", { city: "Oslo", days: 7 }))],
  "arguments-unchecked": ["?", inTurn(listTools, call("echo", { text: 5 }))],
  "resource-link-too-early": ["?", call("show_content", { kind: "link" })],
  "blob-as-data-url": ["?", read("demo://pixel")],
  "prompt-role-system": ["?", ask("prompts/get", { name: "review_counter" })],
  "completion-overflow": [
    "?",
    ask("completion/complete", {
      ref: { type: "ref/resource", uri: "demo://squares/{n}" },
      argument: { name: "n", value: "" },
    }),
  ],
  "progress-after-response": ["?", call("countdown", { from: 1 }, { _meta: { progressToken: "p" } })],
  "progress-invented-token": ["?", call("countdown", { from: 1 })],
  "progress-token-as-string": ["?", call("countdown", { from: 1 }, { _meta: { progressToken: 7 } })],
  "progress-counts-down": ["?", call("countdown", { from: 2 }, { _meta: { progressToken: "p" } })],
  "log-level-warn": [
    "?",
    async (client) => {
      if (isStateless(client.revision))
        return client.call("countdown", {}, { _meta: { [META.logLevel]: "info" } });
      await client.request("logging/setLevel", { level: "info" });
      return client.call("countdown", { from: 1 });
    },
  ],
  "logging-undeclared": ["?", anyRequest],
  "logs-unrequested": ["?", call("countdown", { from: 1 })],
  "roots-capability-ignored": ["?", call("count_roots", {}), { capabilities: {} }],
  "elicitation-enum-without-type": ["?", call("pick_colour", {})],
  "listen-unacknowledged": ["?", listenThen({ toolsListChanged: true }, "reload")],
  "listen-filter-ignored": ["?", listenThen({ promptsListChanged: true }, "reload")],
  "subscription-id-missing": ["?", listenThen({ resourceSubscriptions: ["demo://counter"] }, "increment")],
  "task-related-meta-missing": [
    "?",
    async (client) => client.request("tasks/result", await client.startTask({ pages: 1 })),
  ],
  "cancelled-task-revives": [
    "?",
    async (client) => {
      const task = await client.startTask({ confirm: true });
      await client.request("tasks/cancel", task);
      await client.request("tasks/get", task);
    },
  ],
  "finished-task-restarts": [
    "?",
    async (client) => {
      const task = await client.startTask({ pages: 1 });
      await client.taskReaches("completed", task);
      await client.request("tasks/get", task);
    },
    { capabilities: WITH_TASKS },
  ],
  "crash-on-invalid-json": ["crash", (client) => client.send("{oops")],
  "crash-on-split-character": [
    "crash",
    (client) => {
      const line = JSON.stringify(client.build("tools/call", { name: "echo", arguments: { text: "é" } }));
      client.write([line], (bytes) => [
        bytes.subarray(0, bytes.indexOf("é") + 1),
        bytes.subarray(bytes.indexOf("é") + 1),
      ]);
    },
  ],
  "crash-on-large-message": ["crash", call("echo", { text: "x".repeat(70_000) })],
  "crash-on-late-cancellation": [
    "crash",
    async (client) =>
      client.notify("notifications/cancelled", { requestId: (await client.request("tools/list")).id }),
  ],
  "crash-on-declined-elicitation": [
    "crash",
    (client) => {
      client.answer = () => ({ result: { action: "decline" } });
      return client.call("pick_colour", {});
    },
  ],
  "crash-on-second-unsubscribe": [
    "crash",
    async (client) => {
      for (const step of ["subscribe", "unsubscribe", "unsubscribe"]) {
        await client.request(`resources/${step}`, { uri: "demo://counter" });
      }
    },
  ],
  "hang-on-empty-text": ["silence", ask("tools/call", { name: "echo", arguments: { text: "" } })],
  "hang-on-failed-sampling": [
    "silence",
    async (client) => {
      client.answer = () => ({ error: { code: -1, message: "The user said no" } });
      client.post("tools/call", { name: "summarize", arguments: { text: "Long." } });
      await client.next(({ method }) => method === "sampling/createMessage");
    },
  ],
  "hang-after-cancellation": [
    "silence",
    (client) => {
      client.notify("notifications/cancelled", {
        requestId: client.post("tools/call", { name: "countdown" }),
      });
      client.post("tools/list");
    },
  ],
  "http-notification-status-200": ["?", anyRequest],
  "http-ended-session-status-400": ["?", inTurn((client) => client.http("DELETE"), ask("ping"))],
  "http-get-returns-html": ["?", (client) => client.openStream()],
  "http-any-version-accepted": [
    "?",
    (client) => client.send(client.build("ping"), { "mcp-protocol-version": "1999-01-01" }),
  ],
  "http-origin-unchecked": [
    "?",
    (client) => client.send(client.build("tools/list"), { origin: FOREIGN_ORIGIN }),
  ],
  "http-event-id-repeated": [
    "?",
    async (client) => {
      for (const progressToken of ["a", "b"])
        await client.call("countdown", { from: 1 }, { _meta: { progressToken } });
    },
  ],
  "http-unknown-method-status-200": ["?", inTurn(discover, ask("acme/unknown"))],
  "http-bad-request-status-200": [
    "?",
    (client) => client.send(client.build("tools/list"), { "mcp-method": "prompts/list" }),
  ],
};

async function run(name, options) {
  const [, steps, setUp] = SCENARIOS[name];
  const client = await Client.start({ ...options, ...setUp });
  await steps(client);
  return symptomsOf(client);
}

test("every fault has a scenario, and a name of its own", () => {
  expect(listFaults().map(({ name }) => name)).toEqual(Object.keys(SCENARIOS));
});

describe.each(listFaults())("$name", ({ name, transports, revisions }) => {
  test.each(transports)(
    "shows over %s in each revision that it claims, and only when it is on",
    async (transport) => {
      for (const revision of revisions) {
        expect(await run(name, { transport, revision }), revision).toEqual([]);
        expect(await run(name, { transport, revision, fault: name }), revision).toContain(SCENARIOS[name][0]);
      }
    },
  );
});
