import type { Rule } from "../../engine/rule.js";

export const featureRules: readonly Rule[] = [];
