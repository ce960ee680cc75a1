// Usage: server-v1.js stdio | http
import { randomUUID } from "node:crypto";
import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js";
import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { SubscribeRequestSchema, UnsubscribeRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import * as features from "./features.js";
import { listen } from "./listen.js";

const { INDEX, NAME_FORM, QUESTION, text } = features;

function createServer() {
  const capabilities = {
    logging: {},
    resources: { subscribe: true },
    tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } },
  };
  const server = new McpServer(
    { name: "interop-typescript-v1", version: "1.0.0" },
    { capabilities, taskStore: new InMemoryTaskStore(), enforceStrictCapabilities: true },
  );
  features.addPlainTools(server);
  features.addResources(server, ResourceTemplate);
  const argsSchema = { day: completable(z.string(), features.completeDay) };
  server.registerPrompt("plan", { argsSchema }, features.plan);
  server.registerTool("count", { description: "Reports progress and logs." }, (extra) =>
    features.count({
      progressToken: extra._meta?.progressToken,
      signal: extra.signal,
      notify: extra.sendNotification,
      log: (data) => server.sendLoggingMessage({ level: "info", data }, extra.sessionId),
    }),
  );
  addQuestions(server);
  addChanges(server);
  addTask(server, "later", "required");
  addTask(server, "soon", "optional");
  return server;
}

function addQuestions(server) {
  const add = (name, ask) =>
    server.registerTool(name, { description: "Asks the client." }, async ({ requestId }) =>
      text(JSON.stringify(await ask({ relatedRequestId: requestId }))),
    );
  add("elicit", (options) => server.server.elicitInput(NAME_FORM, options));
  add("sample", (options) => server.server.createMessage(QUESTION, options));
  add("roots", (options) => server.server.listRoots(undefined, options));
}

function addChanges(server) {
  const watched = new Set();
  server.server.setRequestHandler(SubscribeRequestSchema, ({ params }) => {
    watched.add(params.uri);
    return {};
  });
  server.server.setRequestHandler(UnsubscribeRequestSchema, ({ params }) => {
    watched.delete(params.uri);
    return {};
  });
  server.registerTool("touch", { description: "Announces changes." }, async () => {
    if (watched.has(INDEX)) await server.server.sendResourceUpdated({ uri: INDEX });
    await server.server.sendPromptListChanged();
    return text("Touched.");
  });
}

function addTask(server, name, taskSupport) {
  server.experimental.tasks.registerToolTask(
    name,
    { description: "Runs as a task.", inputSchema: {}, execution: { taskSupport } },
    {
      async createTask(_input, { taskStore, taskRequestedTtl }) {
        const task = await taskStore.createTask({ ttl: taskRequestedTtl ?? null, pollInterval: 20 });
        // The store refuses a result for a task that was cancelled first.
        const finish = () =>
          taskStore.storeTaskResult(task.taskId, "completed", text("Done.")).catch(() => {});
        setTimeout(finish, 50);
        return { task };
      },
      getTask: (_input, { taskId, taskStore }) => taskStore.getTask(taskId),
      getTaskResult: (_input, { taskId, taskStore }) => taskStore.getTaskResult(taskId),
    },
  );
}

const sessions = new Map();
const legacySessions = new Map();

async function route(request, response, url) {
  // The SDK checks Origin only when told to, and leaves the table of sessions to its user.
  const guard = { enableDnsRebindingProtection: true, allowedOrigins: [url.origin] };
  const pass = (transport, method) => transport?.[method](request, response) ?? response.writeHead(404).end();
  if (url.pathname === "/messages")
    return pass(legacySessions.get(url.searchParams.get("sessionId")), "handlePostMessage");
  if (url.pathname === "/sse") {
    if (request.method !== "GET") return response.writeHead(405).end();
    const transport = new SSEServerTransport("/messages", response, guard);
    legacySessions.set(transport.sessionId, transport);
    return createServer().connect(transport);
  }
  const id = request.headers["mcp-session-id"];
  if (id !== undefined) return pass(sessions.get(id), "handleRequest");
  const transport = new StreamableHTTPServerTransport({
    ...guard,
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (made) => sessions.set(made, transport),
    onsessionclosed: (ended) => sessions.delete(ended),
  });
  await createServer().connect(transport);
  return pass(transport, "handleRequest");
}

if (process.argv[2] === "stdio") await createServer().connect(new StdioServerTransport());
else await listen(route);
