/** Puts HTTP exchanges together from a terminal's output, in which any part of one may be missing. */
import type { HttpRequestHead } from "../trace/event.js";
import { Conversation } from "./conversation.js";
import { HTTP_ARCHIVE } from "./evidence.js";
import { Exchanges } from "./exchanges.js";
import { noteCutOff, type Context } from "./format.js";
import { mayBeMessage, type Frame } from "./frame.js";
import { joinHeaders } from "./headers.js";

interface Head {
  readonly line: number;
  readonly headers: [string, string][];
}

interface Call {
  /** From a command line. */
  typed?: { readonly line: number; readonly request: HttpRequestHead };
  request?: Head & { readonly method: string; readonly target: string };
  response?: Head & { readonly status: number };
  body?: Frame | undefined;
  /** Set once the heads have been delivered. */
  put?: (frame: Frame) => void;
}

const REQUEST_LINE = /^([A-Z]{3,7}) (\S+) HTTP\/[\d.]+\s*$/;
const STATUS_LINE = /^HTTP\/[\d.]+ (\d{3})\b/;
const HEADER_LINE = /^([\w-]{1,200}):\s*(.*)/;
const MOST_HEADERS = 200;
/** A shell variable, or what someone typed in place of the real value. */
const PLACEHOLDER = /\$|^<.*>$|\.{3}|…|redacted|^your|^x{4}|\*{3}/i;

export class PastedHttp {
  readonly #context: Context;
  readonly #exchanges: Exchanges;
  /** Takes the messages of calls that lack one of their heads. */
  readonly #loose: Conversation;
  #call: Call = {};
  #reading: Head | undefined;
  #sessionId: string | undefined;

  constructor(context: Context) {
    // A paste is a selection of calls, and a terminal does not keep bodies exact.
    context.sink.declare({ evidence: { ...HTTP_ARCHIVE, client: false, server: false, framing: false } });
    this.#context = context;
    this.#exchanges = new Exchanges(context);
    this.#loose = new Conversation(context);
  }

  /** Whether a body would now be the request's. */
  get awaitsRequestBody(): boolean {
    const { request, response, body } = this.#call;
    return request !== undefined && !response && !body;
  }

  get isInHead(): boolean {
    return this.#reading !== undefined;
  }

  command(request: HttpRequestHead, body: Frame | undefined, line: number): void {
    this.#next();
    this.#call = { typed: { line, request }, body };
  }

  /** Takes a line of a head, and says whether it was one. */
  headLine(text: string, line: number): boolean {
    const [, method, target] = REQUEST_LINE.exec(text) ?? [];
    const status = STATUS_LINE.exec(text)?.[1];
    if (method !== undefined && target !== undefined) {
      this.#beginRequest({ line, method, target, headers: [] });
    } else if (status !== undefined) {
      this.#beginResponse({ line, status: Number(status), headers: [] });
    } else {
      const [, name, value = ""] = (this.#reading && HEADER_LINE.exec(text)) ?? [];
      // Without the blank line, an event stream would read as more headers.
      if (name === undefined || name === "data" || name === "event") {
        this.#reading = undefined;
        return false;
      }
      if (this.#reading && this.#reading.headers.length < MOST_HEADERS) {
        this.#reading.headers.push(structuredClone([name, value.trim()]));
      }
    }
    return true;
  }

  requestBody(frame: Frame): void {
    this.#call.body = frame;
  }

  responseFrame(frame: Frame): void {
    (this.#call.put ??= this.#deliverHeads(frame))(frame);
  }

  end(): void {
    // A head that stops short would seem to lack headers.
    if (this.#reading) {
      if (this.#reading === this.#call.response) delete this.#call.response;
      else this.#call = {};
      noteCutOff(this.#context, this.#reading.line);
    }
    this.#next();
    this.#exchanges.end();
    this.#loose.end();
  }

  #beginRequest(request: NonNullable<Call["request"]>): void {
    const { response, body } = this.#call;
    // After a redirect or a proxy's CONNECT, curl sends the same body.
    const isRepeat =
      this.#call.request?.method === "CONNECT" || (response !== undefined && isRedirect(response.status));
    if (isRepeat) this.#call = { body };
    else if (this.#call.request ?? response ?? this.#call.put) this.#next();
    this.#reading = this.#call.request = request;
  }

  #beginResponse(response: NonNullable<Call["response"]>): void {
    const earlier = this.#call.response?.status;
    const isInterim = earlier === undefined || earlier < 200 || isRedirect(earlier);
    if (!isInterim || this.#call.put) this.#next();
    this.#reading = this.#call.response = response;
  }

  #next(): void {
    this.#call.put ??= this.#deliverHeads(undefined);
    this.#call = {};
    this.#reading = undefined;
  }

  #deliverHeads(first: Frame | undefined): (frame: Frame) => void {
    const { typed, request: sent, response, body } = this.#call;
    const request = sent ? requestOf(sent, typed?.request.url) : typed?.request;
    if (!request || (!response && first)) {
      if (body && mayBeMessage(body)) this.#loose.add(body, "client");
      return (frame) =>
        mayBeMessage(frame) ? this.#loose.add({ ...frame, sse: undefined }, "server") : undefined;
    }
    const answer = response && {
      line: response.line,
      head: { status: response.status, headers: joinHeaders(response.headers) },
    };
    const put = this.#exchanges.open({
      line: (sent ?? typed)?.line ?? 1,
      request: this.#withRealSession(request),
      body,
      response: answer,
      preview: first && mayBeMessage(first) ? '"jsonrpc"' : `event: ${first?.sse?.event ?? ""}`,
    });
    this.#sessionId = answer?.head.headers["mcp-session-id"] ?? this.#sessionId;
    return put ?? (() => undefined);
  }

  #withRealSession(request: HttpRequestHead): HttpRequestHead {
    const named = request.headers["mcp-session-id"];
    if (named === undefined || !PLACEHOLDER.test(named)) return request;
    return { ...request, headers: { ...request.headers, "mcp-session-id": this.#sessionId ?? "unknown" } };
  }
}

function isRedirect(status: number): boolean {
  return status >= 300 && status < 400;
}

function requestOf(
  { method, target, headers: pairs }: NonNullable<Call["request"]>,
  typedUrl = "",
): HttpRequestHead {
  const headers = joinHeaders(pairs);
  const origin = `${typedUrl.startsWith("https:") ? "https" : "http"}://${headers.host ?? "localhost"}`;
  return { method, url: structuredClone(target.startsWith("/") ? origin + target : target), headers };
}
