import type { Finding } from "../engine/result.js";
import type { Revision } from "../spec/revisions.js";

/** What came of probing one revision. */
export interface Column {
  readonly revision: Revision;
  readonly unsupported: string | undefined;
  readonly problems: number;
  /** How often each rule failed, by `rowOf`. */
  readonly failures: ReadonlyMap<string, number>;
}

export function rowOf({ severity, rule }: Finding): string {
  return `${severity} ${rule}`;
}

/** A table of rules by revision, errors first, with a verdict for each revision. */
export function renderMatrix(columns: readonly Column[], strict: boolean): string {
  const failed = new Set(columns.flatMap(({ failures }) => [...failures.keys()]));
  const ruleRows = [...failed]
    .filter((row) => !row.startsWith("info "))
    .sort()
    .map((row) => [row, ...columns.map(({ failures }) => String(failures.get(row) ?? "-"))]);
  const rows = [
    ["revision", ...columns.map(({ revision }) => revision)],
    ["verdict", ...columns.map((column) => verdictOf(column, strict))],
    ...ruleRows,
  ];
  const widthOf = (index: number): number => Math.max(...rows.map((row) => row[index]?.length ?? 0));
  const table = rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widthOf(index)))
      .join("  ")
      .trimEnd(),
  );
  const reasons = columns.flatMap(({ revision, unsupported }) =>
    unsupported ? [`${revision}: ${unsupported}`] : [],
  );
  return [...table, ...(reasons.length > 0 ? ["", ...reasons] : [])].join("\n");
}

function verdictOf({ failures, problems, unsupported }: Column, strict: boolean): string {
  const fails = (row: string): boolean => row.startsWith("error ") || (strict && row.startsWith("warning "));
  if ([...failures.keys()].some(fails)) return "fail";
  if (unsupported !== undefined) return "unsupported";
  return problems > 0 ? "incomplete" : "pass";
}
