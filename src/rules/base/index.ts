import type { Rule } from "../../engine/rule.js";

export const baseRules: readonly Rule[] = [];
