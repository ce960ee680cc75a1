import type { Rule } from "../engine/rule.js";
import { baseRules } from "./base/index.js";
import { featureRules } from "./features/index.js";
import { httpRules } from "./http/index.js";
import { interactionRules } from "./interaction/index.js";
import { lifecycleRules } from "./lifecycle/index.js";
import { liveRules } from "./live/index.js";
import { toolRules } from "./tools/index.js";

/** The rulebook. On one subject, rules run and report in this order. */
export const RULES: readonly Rule[] = [
  ...baseRules,
  ...lifecycleRules,
  ...featureRules,
  ...toolRules,
  ...interactionRules,
  ...httpRules,
  ...liveRules,
];
