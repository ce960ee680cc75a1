import type { Rule } from "../../engine/rule.js";
import { annotationRules } from "./annotations.js";
import { argumentRules } from "./arguments.js";
import { listRules } from "./lists.js";
import { outputRules } from "./output.js";
import { paramHeaderRules } from "./param-headers.js";
import { resultRules } from "./results.js";
import { schemaRules } from "./schemas.js";

export const toolRules: readonly Rule[] = [
  ...listRules,
  ...schemaRules,
  ...argumentRules,
  ...outputRules,
  ...resultRules,
  ...annotationRules,
  ...paramHeaderRules,
];
