/** Other recorders that write JSON Lines. */
import { asObject, asString, isArray, type WireObject } from "../../json/value.js";
import type { Side } from "../../spec/side.js";
import type { Evidence } from "../../trace/evidence.js";
import { Conversation } from "../conversation.js";
import { EXCERPTS, HOST_LOG, LOG } from "../evidence.js";
import { RECORD_ADVICE, type Context, type Format } from "../format.js";
import { abridge, cutFrame, exactFrame, mayBeMessage, valueFrame, type Frame } from "../frame.js";
import { pointersUnder, recordReader } from "../records.js";
import { readBody } from "../sse.js";

/** One line of a recording, with the means to pass on what it holds. */
interface Taken {
  readonly context: Context;
  readonly conversation: Conversation;
  readonly line: number;
  /** The frame for a member that holds a message, as a value or as text. */
  frameAt(member: string, value?: unknown): Frame;
}

interface Recorder extends Pick<Format, "name" | "detect"> {
  readonly advice?: string;
  readonly evidence: Evidence;
  readonly wrappers?: number;
  read(record: WireObject, taken: Taken): void;
}

function recorder({ name, detect, advice = RECORD_ADVICE, evidence, wrappers = 1, read }: Recorder): Format {
  return {
    name,
    detect,
    advice,
    open(context) {
      context.sink.declare({ evidence });
      const conversation = new Conversation(context);
      return recordReader(context, {
        wrappers,
        senderOf: () => undefined,
        record(record, { text, number }, repeated = []) {
          const frameAt = (member: string, value = record[member]): Frame =>
            typeof value === "string"
              ? exactFrame(context, value, number)
              : valueFrame(value, text, number, pointersUnder(member, repeated));
          return void read(record, { context, conversation, line: number, frameAt });
        },
        end: () => conversation.end(),
      });
    },
  };
}

function senderBy(direction: unknown, client: string, server: string): Side | undefined {
  if (direction === client) return "client";
  return direction === server ? "server" : undefined;
}

export const mcpsnoop = recorder({
  name: "mcpsnoop",
  detect: (head) => head.hasRecord("session_id", "seq", "direction"),
  // It splits batches.
  evidence: HOST_LOG,
  read(record, { conversation, line, frameAt }) {
    const from = senderBy(record.direction, "c2s", "s2c");
    const member = (record.raw ?? undefined) === undefined ? "text" : "raw";
    const content = record[member] ?? undefined;
    if (!from || content === undefined) return;
    let frame = frameAt(member);
    if (record.truncated === true)
      frame = typeof content === "string" ? cutFrame(content, line) : abridge(frame);
    else if (record.redacted === true && frame.message !== undefined && !frame.redacted)
      frame = abridge(frame);
    if ((record.transport ?? "stdio") !== "stdio" && !mayBeMessage(frame)) return;
    const server = [record.session_id, record.conn_id].map((part) =>
      typeof part === "object" ? "" : String(part),
    );
    conversation.add(frame, from, server.join(" "));
  },
});

export const mcpTape = recorder({
  name: "mcp-tape",
  detect: (head) => head.hasRecord("v", "type", "startedAt") || head.hasRecord("t", "dir", "raw"),
  evidence: LOG,
  read(record, { conversation, frameAt }) {
    const from = senderBy(record.dir, "in", "out");
    if (record.type === "meta") conversation.restart();
    else if (from && record.raw !== undefined) conversation.add(frameAt("raw"), from);
  },
});

export const mcpConformanceTrace = recorder({
  name: "mcp-conformance-trace",
  detect: (head) => head.hasRecord("seq", "direction", "transport", "kind"),
  evidence: LOG,
  read(record, { context, conversation, frameAt }) {
    const from = senderBy(record.direction, "client-to-server", "server-to-client");
    if (record.kind === "message" && record.payload !== undefined) conversation.add(frameAt("payload"), from);
    else if (record.event === "transport-open") conversation.restart();
    else if (record.kind === "http") {
      // An error without an id may now be the body of an HTTP error.
      context.sink.declare({ evidence: { ...LOG, client: false, order: false } });
      context.sink.note(
        "This format does not tie HTTP heads to their messages, so only the messages were checked.",
      );
    }
  },
});

export const mcpTrace = recorder({
  name: "mcp-trace",
  advice: "Run mcp-trace with --record-bodies.",
  detect: (head) => head.hasRecord("schemaVersion", "request"),
  evidence: EXCERPTS,
  wrappers: 3,
  read(record, { context, conversation, line, frameAt }) {
    for (const [member, from] of [
      ["request", "client"],
      ["response", "server"],
    ] as const) {
      const { value, truncated, format } = asObject(asObject(record[member])?.body) ?? {};
      const add = (frame: Frame): void => {
        const kept = truncated === true && frame.raw !== undefined ? cutFrame(frame.raw, line) : frame;
        if (mayBeMessage(kept)) conversation.add({ ...kept, sse: undefined }, from);
      };
      const text =
        format === "base64" ? Buffer.from(asString(value) ?? "", "base64").toString() : asString(value);
      if (text !== undefined) readBody(context, text, line, add);
      else if (isArray(value) || asObject(value)) add(frameAt(`${member}/body/value`, value));
    }
  },
});
