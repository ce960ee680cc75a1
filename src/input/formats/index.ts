import type { Format } from "../format.js";
import { transcript } from "./transcript.js";

/** In the order of detection. */
export const FORMATS: readonly Format[] = [transcript];

export const FALLBACK: Format = transcript;
