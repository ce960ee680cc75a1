/**
 * Archives list whole HTTP exchanges by their start, so a long GET stream comes before the requests that
 * its events answer. Its events are held back here until the exchange that explains them has been seen.
 */
import { BoundedMap } from "../json/bounded-map.js";
import { keyAt, textKey } from "../json/key.js";
import type { Side } from "../spec/side.js";
import type { HttpRequestHead, HttpResponseHead } from "../trace/event.js";
import type { Context } from "./format.js";
import { deliver, isJsonRpc, type Frame } from "./frame.js";
import { isKnownMethod, isResponse, leadOf } from "./methods.js";

export interface RecordedExchange {
  readonly line: number;
  readonly request: HttpRequestHead;
  /** The request's body. Undefined when it has none, or the capture does not show it. */
  readonly body: Frame | undefined;
  readonly response: { readonly line: number; readonly head: HttpResponseHead } | undefined;
  /** The start of the response's body, where it is known already. */
  readonly preview?: string | undefined;
}

interface Stream {
  /** The session id, or for HTTP+SSE the address that the client posts to. */
  scope: string;
  frames: Frame[];
}

const MOST_ENDPOINTS = 1024;
const MOST_STREAMS = 64;
const MOST_HELD = 10_000;
const MOST_HELD_SIZE = 16 * 2 ** 20;
const MCP_PATH = /\/(?:mcp|sse|messages?)\/?$/;

export class Exchanges {
  readonly #context: Context;
  readonly #endpoints = new BoundedMap<string, true>(MOST_ENDPOINTS);
  #streams: Stream[] = [];
  #held = 0;
  #heldSize = 0;
  #count = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Returns where to put the frames of the response, or undefined if the exchange is no MCP traffic. */
  open(recorded: RecordedExchange): ((frame: Frame) => void) | undefined {
    if (!this.#isMcp(recorded)) return undefined;
    const { line, request, body, response } = recorded;
    const exchange = ++this.#count;
    const scope = request.headers["mcp-session-id"] ?? targetOf(request.url);
    const lead = leadOf(body?.message);
    const id = keyAt(lead, "id");
    /** Releases the held events up to the one that shares this body's id, if it is of that kind. */
    const releasePartner = (wantsResponse: boolean): void =>
      this.#release(scope, (frames) =>
        frames.findIndex(({ message }) => {
          const held = leadOf(message);
          return held !== undefined && isResponse(held) === wantsResponse && keyAt(held, "id") === id;
        }),
      );

    if (request.method === "DELETE") this.#release(scope, (frames) => frames.length - 1);
    if (lead && id !== undefined && isResponse(lead)) releasePartner(false);
    this.#send({ line, http: request }, exchange, "client");
    if (body) this.#send(body, exchange, "client");
    else if (request.method === "POST") this.#send({ line, lost: "omitted" }, exchange, "client");
    if (response) this.#send({ line: response.line, http: response.head }, exchange, "server");
    if (lead && id !== undefined && !isResponse(lead)) releasePartner(true);

    // A resumed stream goes on with requests that have been seen already.
    if (
      request.method !== "GET" ||
      request.headers["last-event-id"] !== undefined ||
      response?.head.status !== 200
    ) {
      return (frame) => this.#send(frame, exchange, "server");
    }
    const stream: Stream = { scope, frames: [] };
    return (frame) => this.#hold(stream, frame, exchange, request.url);
  }

  end(): void {
    for (const stream of this.#streams) this.#flush(stream, stream.frames.length);
    this.#streams = [];
  }

  #send(frame: Frame, exchange: number, from: Side): void {
    frame.exchange = exchange;
    deliver(this.#context, frame, from);
  }

  #hold(stream: Stream, frame: Frame, exchange: number, url: string): void {
    // What is missing must be known before the exchanges that refer to it.
    if (frame.lost) return this.#send(frame, exchange, "server");
    if (frame.sse?.event === "endpoint" && frame.raw !== undefined) {
      stream.scope = targetOf(frame.raw, url);
      this.#endpoints.set(pathOf(frame.raw, url), true);
      return this.#send(frame, exchange, "server");
    }
    frame.exchange = exchange;
    if (!this.#streams.includes(stream)) this.#streams.push(stream);
    stream.frames.push(frame);
    this.#held++;
    this.#heldSize += frame.size ?? frame.raw?.length ?? 0;
    if (this.#held > MOST_HELD || this.#heldSize > MOST_HELD_SIZE || this.#streams.length > MOST_STREAMS)
      this.end();
  }

  /** `lastOf` picks the last event to deliver from each stream of the scope, or -1. */
  #release(scope: string, lastOf: (frames: readonly Frame[]) => number): void {
    for (const stream of this.#streams)
      if (stream.scope === scope) this.#flush(stream, lastOf(stream.frames) + 1);
    this.#streams = this.#streams.filter(({ frames }) => frames.length > 0);
  }

  #flush(stream: Stream, count: number): void {
    for (const frame of stream.frames.splice(0, count)) {
      this.#held--;
      this.#heldSize -= frame.size ?? frame.raw?.length ?? 0;
      deliver(this.#context, frame, "server");
    }
  }

  /** Leaves out preflights, redirects, OAuth and the rest of a page's traffic. */
  #isMcp({ request: { method, url, headers }, body, response, preview = "" }: RecordedExchange): boolean {
    const status = response?.head.status ?? 0;
    const path = pathOf(url);
    if (!["GET", "POST", "DELETE"].includes(method) || (status >= 300 && status < 400)) return false;
    const wantsStream = headers.accept?.includes("text/event-stream") === true;
    const isStream = response?.head.headers["content-type"]?.includes("text/event-stream") === true;
    const isKnown = this.#endpoints.has(path) || headers["mcp-session-id"] !== undefined;
    if (method === "DELETE") return isKnown;
    if (method === "GET") {
      const showsMcp = /^event: ?endpoint|"jsonrpc"/m.test(preview);
      return (wantsStream || isStream) && (isKnown || showsMcp || MCP_PATH.test(path));
    }
    const suggestsMcp = MCP_PATH.test(path) || headers["mcp-protocol-version"] !== undefined;
    const isMcp =
      isKnown ||
      (body === undefined || body.lost
        ? MCP_PATH.test(path) && (wantsStream || preview.includes('"jsonrpc"') || !path.endsWith("messages"))
        : isKnownMethod(leadOf(body.message)?.method) || (suggestsMcp && isJsonRpc(body.message)));
    if (isMcp) this.#endpoints.set(path, true);
    return isMcp;
  }
}

function parseUrl(url: string, base?: string): URL | undefined {
  return URL.canParse(url, base) ? new URL(url, base) : undefined;
}

function pathOf(url: string, base?: string): string {
  const parsed = parseUrl(url, base);
  return textKey(parsed ? parsed.host + parsed.pathname : url);
}

function targetOf(url: string, base?: string): string {
  const parsed = parseUrl(url, base);
  return parsed ? parsed.pathname + parsed.search : url;
}
