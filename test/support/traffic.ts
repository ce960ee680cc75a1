/** Builders for clean traffic. A test makes one edit to it and knows where the fault is. */
import { createValidator } from "../../src/index.js";

export const STATELESS = "2026-07-28";
export const HANDSHAKE_REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
export const URL_MCP = "http://127.0.0.1:3000/mcp";
export const SESSION_ID = "6f1c2b9e-4d0a-4e57-9a83-2c5d7e1f0b46";

const CLIENT_INFO = { name: "example-client", version: "1.0.0" };
const SERVER_INFO = { name: "example-server", version: "1.0.0" };

export const request = (id, method, params?) => ({ jsonrpc: "2.0", id, method, ...(params && { params }) });
export const notification = (method, params?) => ({ jsonrpc: "2.0", method, ...(params && { params }) });
export const result = (id, value = {}) => ({ jsonrpc: "2.0", id, result: value });
export const error = (id, code, message = "Refused", data?) => ({
  jsonrpc: "2.0",
  id,
  error: { code, message, ...(data !== undefined && { data }) },
});

export const client = (message, more = {}) => ({ from: "client", ...more, message });
export const server = (message, more = {}) => ({ from: "server", ...more, message });

/** Three events; the initialize request has id 1. */
export function handshake(revision = "2025-11-25", capabilities: { client?: object; server?: object } = {}) {
  const { client: offered = {}, server: served = { tools: {} } } = capabilities;
  return [
    client(
      request(1, "initialize", { protocolVersion: revision, capabilities: offered, clientInfo: CLIENT_INFO }),
    ),
    server(result(1, { protocolVersion: revision, capabilities: served, serverInfo: SERVER_INFO })),
    client(notification("notifications/initialized")),
  ];
}

/** A 2026-07-28 request. Members of `params._meta` are added to the usual ones. */
export function statelessRequest(id, method, params: Record<string, unknown> = {}, capabilities = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": STATELESS,
    "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
    "io.modelcontextprotocol/clientCapabilities": capabilities,
    ...(params._meta as object),
  };
  return request(id, method, { ...params, _meta });
}

/** A complete 2026-07-28 result. Add `...CACHE_HINTS` for discovery, lists and reads. */
export function statelessResult(id, value: Record<string, unknown> = {}) {
  const _meta = { "io.modelcontextprotocol/serverInfo": SERVER_INFO, ...(value._meta as object) };
  return result(id, { resultType: "complete", ...value, _meta });
}

export const CACHE_HINTS = { ttlMs: 60000, cacheScope: "public" };

/** Two events that show the server to be stateless; the request has id 1. */
export function discovery(capabilities: object = { tools: {} }) {
  return [
    client(statelessRequest(1, "server/discover")),
    server(statelessResult(1, { supportedVersions: [STATELESS], capabilities, ...CACHE_HINTS })),
  ];
}

/** The headers of a correct POST of `message`. A header set to undefined in `more` is left out. */
export function postHeaders(revision, message, more = {}) {
  const name = message.params?.name ?? message.params?.uri ?? message.params?.taskId;
  const era =
    revision === STATELESS
      ? { "mcp-protocol-version": revision, "mcp-method": message.method, "mcp-name": name }
      : message.method !== "initialize" && { "mcp-session-id": SESSION_ID, "mcp-protocol-version": revision };
  const headers = {
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    ...era,
    ...more,
  };
  return JSON.parse(JSON.stringify(headers));
}

export const httpRequest = (exchange, method, headers, url = URL_MCP) => ({
  from: "client",
  exchange,
  http: { method, url, headers },
});
export const httpResponse = (exchange, status, headers = {}) => ({
  from: "server",
  exchange,
  http: { status, headers },
});

/** A POST with a JSON answer (four events), or with a 202 if there is no `reply` (three). */
export function post(exchange, revision, message, reply?, more: { headers?: object; status?: number } = {}) {
  const opens = message.method === "initialize" ? { "mcp-session-id": SESSION_ID } : {};
  return [
    httpRequest(exchange, "POST", postHeaders(revision, message, more.headers)),
    client(message, { exchange }),
    ...(reply
      ? [
          httpResponse(exchange, more.status ?? 200, { "content-type": "application/json", ...opens }),
          server(reply, { exchange }),
        ]
      : [httpResponse(exchange, more.status ?? 202)]),
  ];
}

/** Seven events in exchanges 1 and 2. */
export function httpHandshake(revision = "2025-11-25", capabilities = {}) {
  const [initialize, answer, initialized] = handshake(revision, capabilities).map(({ message }) => message);
  return [...post(1, revision, initialize, answer), ...post(2, revision, initialized)];
}

/** Four events in exchange 1. */
export function httpDiscovery(capabilities?) {
  const [question, answer] = discovery(capabilities).map(({ message }) => message);
  return post(1, STATELESS, question, answer);
}

export function judge(events, options = {}) {
  const validator = createValidator(options);
  for (const event of events) validator.push(event);
  return validator.finish();
}

export const label = ({ line, severity, side, rule }) => `${line} ${severity} ${side} ${rule}`;

/** Each finding as `LINE SEVERITY SIDE RULE`, for asserting the complete list. */
export const brief = (events, options = {}) => judge(events, options).findings.map(label);

export const toJsonLines = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
