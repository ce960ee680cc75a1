import type { Clause } from "../../clause.js";
import { callClauses } from "./calls.js";
import { definitionClauses } from "./definitions.js";
import { headerClauses } from "./headers.js";
import { schemaClauses } from "./schemas.js";

export const toolClauses: readonly Clause[] = [
  ...definitionClauses,
  ...schemaClauses,
  ...callClauses,
  ...headerClauses,
];
