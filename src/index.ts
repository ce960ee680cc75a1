export type { ValidatorOptions } from "./engine/options.js";
export type {
  CheckResult,
  ClauseTally,
  Counts,
  Excerpt,
  FileReport,
  Finding,
  FindingGroup,
  Outcome,
  SessionSummary,
} from "./engine/result.js";
export type { Severity } from "./engine/rule.js";
export type { Budgets } from "./json/budgets.js";
export { checkFile, type CheckOptions } from "./judge/check-file.js";
export { UsageError } from "./judge/usage-error.js";
export { createValidator, type Validator } from "./judge/validator.js";
export type { CustomContract } from "./session/types.js";
export { REVISIONS, type Revision } from "./spec/revisions.js";
export type { Side } from "./spec/side.js";
export type { TranscriptEvent, TranscriptHeader } from "./trace/event.js";
export type { Problem } from "./trace/sink.js";
