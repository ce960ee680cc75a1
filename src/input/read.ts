import { createHash } from "node:crypto";
import type { Budgets } from "../json/budgets.js";
import { decodeJson, overBudget } from "../json/decode.js";
import { isObject } from "../json/value.js";
import type { TraceEvent } from "../trace/event.js";
import { FULL_EVIDENCE } from "../trace/evidence.js";
import type { CaptureSink } from "../trace/sink.js";

export interface ReadOptions {
  readonly budgets: Budgets;
  /** Overrides detection. */
  readonly inputFormat?: string | undefined;
}

export interface ReadOutcome {
  readonly format: string;
  /** Of the bytes as stored. */
  readonly sha256: string;
}

export const INPUT_FORMATS: readonly string[] = ["transcript"];

/** Reads one capture to its end. Whatever is wrong with the content is a problem for the sink, never thrown. */
export async function readCapture(
  chunks: AsyncIterable<Uint8Array>,
  sink: CaptureSink,
  options: ReadOptions,
): Promise<ReadOutcome> {
  const parts: Uint8Array[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  const bytes = Buffer.concat(parts);
  for (const [index, text] of bytes.toString().split("\n").entries()) {
    const decoded = decodeJson(text, options.budgets, 1);
    if (decoded.status === "over-budget") {
      sink.problem(overBudget(decoded.budget, options.budgets, index + 1));
      sink.gap(undefined);
    }
    if (decoded.status !== "ok" || !isObject(decoded.value)) continue;
    const { transcript, partial, live } = decoded.value;
    if (transcript)
      sink.declare({ evidence: { ...FULL_EVIDENCE, start: partial !== true, live: live === true } });
    else sink.event(Object.assign(decoded.value, { line: index + 1 }) as unknown as TraceEvent);
  }
  return { format: "transcript", sha256: createHash("sha256").update(bytes).digest("hex") };
}
