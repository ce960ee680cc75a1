import { isUtf8 } from "node:buffer";
import { asObject, asString } from "../../json/value.js";
import { frameOf, readBodyField, valueOf, type DocumentRecord, type Field } from "../document-record.js";
import { documentReader } from "../document.js";
import { HTTP_ARCHIVE } from "../evidence.js";
import { Exchanges } from "../exchanges.js";
import type { Context, Format, Reader } from "../format.js";
import { exactFrame, type Frame } from "../frame.js";
import { headersOf } from "../headers.js";

const BODY = "response/content/text";
const EVENTS = "_eventSourceMessages/*";
const FIELDS = [
  ...["method", "url", "headers", "postData/text"].map((name) => `request/${name}`),
  ...["status", "headers", "content/encoding"].map((name) => `response/${name}`),
  BODY,
  EVENTS,
];

export const har: Format = {
  name: "har",
  advice:
    "Open the network panel before the client connects, and export the HAR with content. The HAR of mcpsnoop holds no whole messages: check its JSONL instead.",
  takesPieces: true,
  detect: (head) =>
    head.isDocument("object", "log") && head.root?.members.get("log")?.startsWith("{") === true,
  open,
};

function open(context: Context): Promise<Reader> {
  context.sink.declare({ evidence: HTTP_ARCHIVE });
  const exchanges = new Exchanges(context);
  return documentReader(context, {
    records: { "log/entries/*": FIELDS },
    // A page's scripts and media can be far larger than any message.
    skips: (field, entry) =>
      field === BODY &&
      entry.string("request/method") === "GET" &&
      (entry.number("response/status") ?? 0) < 400 &&
      entry.field("response/headers")?.text.includes("event-stream") === false,
    record: (entry) => readEntry(context, exchanges, entry),
    end: () => exchanges.end(),
  });
}

function readEntry(context: Context, exchanges: Exchanges, entry: DocumentRecord): void {
  const url = entry.string("request/url") ?? "";
  if (url.startsWith("mcp:")) return;
  const sent = entry.field("request/postData/text");
  const status = entry.number("response/status") ?? 0;
  const line = entry.field("response/status")?.line ?? entry.line;
  const { body, invalidUtf8 } = bodyOf(entry);
  const events = entry.all(EVENTS);
  const put = exchanges.open({
    line: entry.field("request/method")?.line ?? entry.line,
    request: {
      method: entry.string("request/method") ?? "",
      url,
      headers: headersOf(entry.value("request/headers")),
    },
    body: (sent && sent.text !== "") || sent?.kind === "oversize" ? frameOf(context, sent) : undefined,
    response:
      status > 0
        ? { line, head: { status, headers: headersOf(entry.value("response/headers")) } }
        : undefined,
    preview: (body ?? events[0])?.text
      .slice(0, 1000)
      .replaceAll("\\", "")
      .replace('"eventName":"', "\nevent: "),
  });
  if (!put) return;
  if (body) readBodyField(context, body, (frame) => put(invalidUtf8 ? { ...frame, invalidUtf8 } : frame));
  else for (const event of events) put(eventFrame(context, event));
  if (!body && events.length === 0 && status === 200 && entry.string("request/method") !== "DELETE") {
    put({ line, lost: "omitted" });
  }
}

function bodyOf(entry: DocumentRecord): { body?: Field; invalidUtf8?: boolean } {
  const field = entry.field(BODY);
  if (!field || (field.kind === "string" && field.text === "")) return {};
  if (field.kind !== "string" || entry.string("response/content/encoding") !== "base64")
    return { body: field };
  const bytes = Buffer.from(field.text, "base64");
  // Some exporters keep a body as it was compressed for the wire.
  const isCompressed =
    /"content-encoding"/i.test(entry.field("response/headers")?.text ?? "") && !isUtf8(bytes);
  return isCompressed ? {} : { body: { ...field, text: bytes.toString() }, invalidUtf8: !isUtf8(bytes) };
}

/** Chrome keeps the events of a stream apart from its body. A sanitised export has no data. */
function eventFrame(context: Context, field: Field): Frame {
  if (field.kind === "oversize") return frameOf(context, field);
  const { data, eventName, eventId } = asObject(valueOf(field)) ?? {};
  if (typeof data !== "string") return { line: field.line, lost: "omitted" };
  const [event, id] = [asString(eventName), asString(eventId)];
  return { ...exactFrame(context, data, field.line), sse: { ...(event && { event }), ...(id && { id }) } };
}
