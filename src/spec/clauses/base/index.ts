import type { Clause } from "../../clause.js";
import { messageClauses, schemaClauses } from "./messages.js";
import { stdioClauses } from "./stdio.js";

export const baseClauses: readonly Clause[] = [...messageClauses, ...schemaClauses, ...stdioClauses];
