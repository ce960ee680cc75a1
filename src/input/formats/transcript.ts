import { describe } from "../../json/describe.js";
import { isObject, type WireObject } from "../../json/value.js";
import type { Side } from "../../spec/side.js";
import type { TraceEvent } from "../../trace/event.js";
import { FULL_EVIDENCE } from "../../trace/evidence.js";
import type { Context, Format, Reader } from "../format.js";
import { areHeaders, headersOf } from "../headers.js";
import { eventProblem } from "../native-event.js";
import { scalarOf } from "../outline.js";
import { pointersUnder, recordReader } from "../records.js";

export const transcript: Format = {
  name: "transcript",
  detect: (head) =>
    head.records.some(
      (record) =>
        !record.has("jsonrpc") &&
        (typeof scalarOf(record.get("transcript")) === "number" ||
          (record.has("from") && !record.has("to") && PAYLOADS.some((name) => record.has(name)))),
    ) ||
    // The first message may be so long that it hides `from`.
    (head.records.length === 1 && head.has(/^\{\s*"message"\s*:\s*[[{]/) && head.records[0]?.size === 1),
  open,
};

const PAYLOADS = ["message", "raw", "stderr", "http", "close"];

function asSide(value: unknown): Side | undefined {
  return value === "client" || value === "server" ? value : undefined;
}

function open(context: Context): Reader {
  const { sink } = context;
  /** Recordings that follow one another in a file must not share connections or exchange numbers. */
  let recording = 0;
  let exchangeOffset = 0;
  let highestExchange = 0;
  let readable = true;

  function begin(header: WireObject, line: number): string | undefined {
    recording++;
    exchangeOffset = highestExchange + 1;
    readable = header.transcript === 1;
    if (!readable) {
      const message = `The header on line ${line} gives ${describe(header.transcript)} as the transcript version. This release reads version 1, so that recording was skipped. Upgrade mcp-referee to check a newer one.`;
      sink.problem({ code: "unknown-version", message, line });
      return undefined;
    }
    const judged = asSide(header.judged);
    const evidence = { ...FULL_EVIDENCE, start: header.partial !== true, live: header.live === true };
    sink.declare(judged ? { evidence, judged } : { evidence });
    return headerProblem(header);
  }

  function setApart(event: Record<string, unknown>): void {
    if (typeof event.exchange === "number") {
      if (recording > 1) event.exchange += exchangeOffset;
      highestExchange = Math.max(highestExchange, event.exchange as number);
    } else if (recording > 1) {
      event.connection = `${recording}:${(event.connection as string | undefined) ?? ""}`;
    }
  }

  return recordReader(context, {
    wrappers: 1,
    senderOf: (members) => asSide(scalarOf(members.get("from"))),
    record(record, line, repeated) {
      if (record.from === undefined && record.transcript !== undefined) return begin(record, line.number);
      if (recording === 0) begin({ transcript: 1 }, line.number);
      if (!readable) return undefined;

      // The parsed line becomes the event: a copy would cost time and lose the digits of large ids.
      const event = record as Record<string, unknown>;
      if (isObject(event.http) && !areHeaders(event.http.headers))
        event.http = { ...event.http, headers: headersOf(event.http.headers) };
      const problem = eventProblem(event) && eventProblem(withoutNulls(event));
      if (problem !== undefined) return problem;
      setApart(event);
      event.line = line.number;
      event.size = line.text.length;
      if (event.file !== undefined) delete event.file;
      if (event.repeatedMembers !== undefined) delete event.repeatedMembers;
      const repeatedMembers = repeated && pointersUnder("message", repeated);
      if (repeatedMembers?.length) event.repeatedMembers = repeatedMembers;
      if (line.invalidUtf8 && (event.message ?? event.raw) !== undefined) event.invalidUtf8 = true;
      sink.event(event as unknown as TraceEvent);
      return undefined;
    },
  });
}

function headerProblem({ partial, live, judged }: WireObject): string | undefined {
  if (typeof (partial ?? false) !== "boolean") return '"partial" must be true or false';
  if (typeof (live ?? false) !== "boolean") return '"live" must be true or false';
  return asSide(judged ?? "client") ? undefined : '"judged" must be "client" or "server"';
}

/** Serialisers of typed languages write null for each member that is not set. */
function withoutNulls(event: Record<string, unknown>): WireObject {
  const hasOtherPayload = PAYLOADS.some((name) => (event[name] ?? undefined) !== undefined);
  for (const name of Object.keys(event)) {
    if (event[name] === null && (name !== "message" || hasOtherPayload)) event[name] = undefined;
  }
  if (isObject(event.sse)) {
    event.sse = Object.fromEntries(Object.entries(event.sse).filter(([, field]) => field !== null));
  }
  return event;
}
