import type { Clause } from "../clause.js";
import { baseClauses } from "./base/index.js";
import { featureClauses } from "./features/index.js";
import { httpClauses } from "./http/index.js";
import { interactionClauses } from "./interaction/index.js";
import { lifecycleClauses } from "./lifecycle/index.js";
import { liveClauses } from "./live/index.js";
import { toolClauses } from "./tools/index.js";

/** The ledger: every requirement of every revision. */
export const CLAUSES: readonly Clause[] = [
  ...baseClauses,
  ...lifecycleClauses,
  ...featureClauses,
  ...toolClauses,
  ...interactionClauses,
  ...httpClauses,
  ...liveClauses,
];

const BY_ID = new Map(CLAUSES.map((clause) => [clause.id, clause]));

export function clauseById(id: string): Clause {
  const clause = BY_ID.get(id);
  if (!clause) throw new Error(`The ledger has no clause "${id}".`);
  return clause;
}
