/** What only a driver that waits for every answer can know. On other captures these stay undecided. */
import type { Rule } from "../../engine/rule.js";
import { invalidRequestRefused } from "./acceptance.js";
import { serverStaysUp } from "./crash.js";
import { requestAnswered, serverStaysResponsive } from "./silence.js";

/** The rules on a server that died or fell silent. */
export const outageRules: readonly Rule[] = [serverStaysUp, serverStaysResponsive, requestAnswered];

export const liveRules: readonly Rule[] = [...outageRules, invalidRequestRefused];
