/** The entry for a call of `check`. It is built apart, so that it starts without the code of the other commands. */
import { runCommandLine } from "./command-line.js";
import { check } from "./commands/check.js";

export const main = (words: readonly string[]): Promise<void> => runCommandLine([check], words);
