/** Writes a session in every format, and compares the errors with those of its transcript. */
import { EXCERPTS, HOST_LOG, HTTP_ARCHIVE, LOG } from "../../src/input/evidence.js";
import { isKnownMethod } from "../../src/input/methods.js";
import { createEngine, feed } from "../../src/judge/validator.js";
import { checkText } from "../support/corpus.js";
import { checkHalves, errorsOf } from "./support.js";
import {
  halfOf,
  HTTP_WRITERS,
  LOG_WRITERS,
  LOSSY_WRITERS,
  sseOf,
  UNMARKED_WRITERS,
  verboseCurlOf,
} from "./writers.js";

const isMessage = (message) => typeof message?.jsonrpc === "string";

/** The events of a transcript, or undefined if it uses something that the writers have no way to show. */
export function eventsOf(text: string) {
  if (/"(?:partial|judged|abridged|redacted|connection|invalidUtf8)"|\d{16}/.test(text)) return undefined;
  const events = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ from, stderr }) => from && !stderr);
  if (events.some(({ http }) => http)) return events;
  const messages = events.filter(({ close }) => close === undefined);
  return messages.every(({ message }) => isMessage(message)) ? messages : undefined;
}

const kinds = (report) => new Set<string>(errorsOf(report).map(({ rule, side }) => `${rule} by the ${side}`));

function errorsWith(evidence, events) {
  const engine = createEngine();
  if (evidence) engine.declare({ evidence });
  for (const [index, event] of events.entries()) feed(engine, structuredClone(event), index + 1);
  return kinds(engine.finish());
}

/** Without marks, a sender shows only in traffic that keeps to the methods of its side. */
const hasPlainSenders = (events, errors) =>
  events.every(
    ({ message: { method } }) => method === undefined || (isKnownMethod(method) && method !== "ping"),
  ) && ![...errors].some((error) => /direction|one-kind|cancel|token-known|response-matches/.test(error));

/** Says how each format differs: an error that it makes up, or one that it loses although it has the evidence. */
export async function compareFormats(events): Promise<string[]> {
  const all = errorsWith(undefined, events);
  const differences = [];
  function compare(format, report, evidence?) {
    const found = kinds(report);
    const provable = evidence ? errorsWith(evidence, events) : [];
    for (const error of found) if (!all.has(error)) differences.push(`${format} makes up ${error}`);
    for (const error of provable)
      if (all.has(error) && !found.has(error)) differences.push(`${format} loses ${error}`);
  }

  if (events.some(({ http }) => http)) {
    const isPlain = events.every(
      ({ close, sse, http }) => !close && !sse && (http?.method ?? "POST") === "POST",
    );
    for (const [format, write] of Object.entries(HTTP_WRITERS)) {
      const evidence = format === "har" ? HTTP_ARCHIVE : { ...EXCERPTS, headers: true };
      compare(format, await checkText(write(events)), isPlain && evidence);
    }
    compare("curl -v", await checkText(verboseCurlOf(events)));
    return differences;
  }
  for (const [format, write] of Object.entries(LOG_WRITERS))
    compare(format, await checkText(write(events)), HOST_LOG);
  for (const [format, write] of Object.entries(LOSSY_WRITERS))
    compare(format, await checkText(write(events)), EXCERPTS);
  compare("sse", await checkText(sseOf(events)));
  compare("a pair", await checkHalves(halfOf("client", events), halfOf("server", events)), EXCERPTS);
  if (!hasPlainSenders(events, all)) return differences;
  for (const [format, write] of Object.entries(UNMARKED_WRITERS)) {
    compare(format, await checkText(write(events)), format === "json-array" ? HOST_LOG : LOG);
  }
  for (const side of ["client", "server"])
    compare(`the ${side}'s half`, await checkText(halfOf(side, events)));
  return differences;
}
