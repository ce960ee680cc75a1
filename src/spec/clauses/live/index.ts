import type { Clause } from "../../clause.js";

export const liveClauses: readonly Clause[] = [];
