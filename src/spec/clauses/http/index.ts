import type { Clause } from "../../clause.js";

export const httpClauses: readonly Clause[] = [];
