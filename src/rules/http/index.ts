import type { Rule } from "../../engine/rule.js";

export const httpRules: readonly Rule[] = [];
