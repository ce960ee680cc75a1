import { runCommandLine } from "./command-line.js";
import type { Command } from "./command.js";
import { check } from "./commands/check.js";
import { explain } from "./commands/explain.js";
import { fuzz } from "./commands/fuzz.js";
import { learn } from "./commands/learn.js";
import { probe } from "./commands/probe.js";
import { record } from "./commands/record.js";
import { replay } from "./commands/replay.js";
import { rules } from "./commands/rules.js";
import { serve } from "./commands/serve.js";

export const COMMANDS: readonly Command[] = [
  check,
  rules,
  record,
  probe,
  fuzz,
  replay,
  explain,
  learn,
  serve,
];

export const main = (words: readonly string[]): Promise<void> => runCommandLine(COMMANDS, words);
