import type { Rule } from "../../engine/rule.js";

export const interactionRules: readonly Rule[] = [];
