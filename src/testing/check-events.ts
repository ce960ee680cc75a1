import type { ValidatorOptions } from "../engine/options.js";
import type { CheckResult } from "../engine/result.js";
import { createValidator } from "../judge/validator.js";
import type { TranscriptEvent } from "../trace/event.js";

export function checkEvents(events: readonly TranscriptEvent[], options?: ValidatorOptions): CheckResult {
  const validator = createValidator(options);
  for (const event of events) validator.push(event);
  return validator.finish();
}
