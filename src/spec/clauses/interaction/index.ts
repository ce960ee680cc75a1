import type { Clause } from "../../clause.js";
import { elicitationClauses } from "./elicitation.js";
import { inputClauses } from "./inputs.js";
import { listenClauses } from "./listen.js";
import { rootsClauses } from "./roots.js";
import { roundClauses } from "./rounds.js";
import { samplingClauses } from "./sampling.js";
import { taskExtensionClauses } from "./task-extension.js";
import { taskClauses } from "./tasks.js";

export const interactionClauses: readonly Clause[] = [
  ...inputClauses,
  ...rootsClauses,
  ...samplingClauses,
  ...elicitationClauses,
  ...roundClauses,
  ...listenClauses,
  ...taskClauses,
  ...taskExtensionClauses,
];
