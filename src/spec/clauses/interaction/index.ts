import type { Clause } from "../../clause.js";

export const interactionClauses: readonly Clause[] = [];
