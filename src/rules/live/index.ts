import type { Rule } from "../../engine/rule.js";

export const liveRules: readonly Rule[] = [];
