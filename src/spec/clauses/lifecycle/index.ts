import type { Clause } from "../../clause.js";

export const lifecycleClauses: readonly Clause[] = [];
