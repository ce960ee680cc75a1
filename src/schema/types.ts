import type { BudgetName } from "../json/budgets.js";

export interface SchemaViolation {
  /** From the root of the value that was validated. For a missing member, where it should be. */
  readonly pointer: string;
  /** Completes "expected …". */
  readonly expected: string;
  readonly actual: unknown;
}

export type SchemaOutcome =
  /** `formats` lists unmet `format` keywords, which are only annotations. */
  | { readonly status: "valid"; readonly formats: readonly SchemaViolation[] }
  | { readonly status: "invalid"; readonly violations: readonly SchemaViolation[] }
  /** `budget` is set when that is what ran out. */
  | { readonly status: "unchecked"; readonly reason: string; readonly budget?: BudgetName };
