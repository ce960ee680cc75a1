import type { Clause } from "../../clause.js";

export const toolClauses: readonly Clause[] = [];
