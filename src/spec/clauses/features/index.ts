import type { Clause } from "../../clause.js";

export const featureClauses: readonly Clause[] = [];
