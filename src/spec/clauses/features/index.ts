import type { Clause } from "../../clause.js";
import { cachingClauses } from "./caching.js";
import { capabilityClauses } from "./capabilities.js";
import { completionClauses } from "./completion.js";
import { loggingClauses } from "./logging.js";
import { paginationClauses } from "./pagination.js";
import { promptClauses } from "./prompts.js";
import { resourceClauses } from "./resources.js";

export const featureClauses: readonly Clause[] = [
  ...capabilityClauses,
  ...resourceClauses,
  ...promptClauses,
  ...completionClauses,
  ...loggingClauses,
  ...paginationClauses,
  ...cachingClauses,
];
