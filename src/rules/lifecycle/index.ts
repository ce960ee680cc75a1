import type { Rule } from "../../engine/rule.js";

export const lifecycleRules: readonly Rule[] = [];
