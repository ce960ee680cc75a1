import type { Clause } from "../../clause.js";

export const baseClauses: readonly Clause[] = [];
