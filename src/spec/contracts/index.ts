import type { Revision } from "../revisions.js";
import type { RevisionContracts } from "./types.js";

export function contractsOf(revision: Revision): RevisionContracts {
  throw new Error(`No contracts are compiled for ${revision} yet.`);
}
