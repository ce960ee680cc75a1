import { fail, pass, undecided, type Failure, type Verdict } from "../../engine/verdict.js";
import { describe } from "../../json/describe.js";
import { prepareSchema, redactedBelow } from "../../schema/index.js";
import type { Message } from "../../session/subject.js";
import { PROFILES } from "../../spec/revisions.js";

/** Holds the value at `pointer` to a schema that the peer supplied. An unmet `format` counts as a miss. */
export function fitsSchema(
  message: Message,
  schema: unknown,
  value: unknown,
  failure: Pick<Failure, "message" | "related" | "about"> & { readonly pointer: string },
): Verdict {
  const prepared = prepareSchema(
    schema,
    PROFILES[message.revision].defaultDialect,
    message.session.capture.budgets,
  );
  const outcome = prepared.validate(value, redactedBelow(message.event.redacted, failure.pointer));
  if (outcome.status === "unchecked") {
    return undecided(outcome.reason, { unchecked: true, ...(outcome.budget && { budget: outcome.budget }) });
  }
  const [miss] = outcome.status === "valid" ? outcome.formats : outcome.violations;
  if (miss === undefined) return pass;
  return fail({
    ...failure,
    expected: miss.expected,
    actual: describe(miss.actual),
    pointer: failure.pointer + miss.pointer,
  });
}
