import { Rulebook } from "../engine/dispatch.js";
import { Engine, type Observer } from "../engine/engine.js";
import type { ValidatorOptions } from "../engine/options.js";
import type { CheckResult, Finding } from "../engine/result.js";
import { headersOf } from "../input/headers.js";
import { eventProblem } from "../input/native-event.js";
import { overBudget } from "../json/decode.js";
import { measureValue } from "../json/measure.js";
import { isObject } from "../json/value.js";
import { RULES } from "../rules/index.js";
import type { TranscriptEvent, TranscriptHeader } from "../trace/event.js";
import { FULL_EVIDENCE } from "../trace/evidence.js";
import { checkOptions } from "./options.js";
import { UsageError } from "./usage-error.js";

export interface Validator {
  /**
   * Judges the next line of a transcript and returns the findings that it brings. Events count as lines from
   * 1. A finding that had to wait for this event, such as one on an HTTP head, names its own earlier line.
   */
  push(event: TranscriptEvent | TranscriptHeader): Finding[];
  /** Ends the capture. Later calls return the same result. */
  finish(): CheckResult;
}

let rulebook: Rulebook | undefined;

/** The one judge, with every rule. Throws a UsageError for wrong options. */
export function createEngine(options: ValidatorOptions = {}, observer?: Observer): Engine {
  checkOptions(options);
  return new Engine((rulebook ??= new Rulebook(RULES)), options, observer);
}

/** A synchronous validator with no I/O. Throws a UsageError for wrong options; bad events become problems. */
export function createValidator(options: ValidatorOptions = {}): Validator {
  let findings: Finding[] = [];
  let line = 0;
  const engine = createEngine(options, { finding: (finding) => findings.push(finding) });
  return {
    push(event) {
      if (engine.finished)
        throw new UsageError("This validator has finished; create another for more events.");
      findings = [];
      feed(engine, event, ++line);
      return findings;
    },
    finish() {
      findings = [];
      return engine.finish();
    },
  };
}

/** Gives the engine one line of a transcript that is already in memory. */
export function feed(engine: Engine, item: TranscriptEvent | TranscriptHeader, line: number): void {
  if (isObject(item) && "transcript" in item && !("from" in item)) {
    const { partial, live, judged } = item as TranscriptHeader;
    engine.declare({
      evidence: { ...FULL_EVIDENCE, start: partial !== true, live: live === true },
      ...(judged && { judged }),
    });
    return;
  }
  const problem = eventProblem(item);
  if (problem !== undefined) {
    engine.problem({ code: "invalid-event", message: `Event ${line} was skipped: ${problem}`, line });
    engine.gap(undefined);
    return;
  }
  const event = item as TranscriptEvent;
  const size = measureValue(event.message, engine.budgets);
  if (typeof size === "number") {
    const http = event.http && { ...event.http, headers: headersOf(event.http.headers) };
    engine.event({ ...event, ...(http && { http }), line, ...(event.message !== undefined && { size }) });
  } else {
    engine.problem(overBudget(size, engine.budgets, line));
    engine.gap(event.from);
  }
}
