import type { Rule } from "../../engine/rule.js";

export const toolRules: readonly Rule[] = [];
