/** Examines one input after another, and tells its parent before each, so that a hang can be traced. */
import { AssertionError } from "node:assert";
import { inputOf } from "./inputs.js";
import { examine } from "./oracles.js";

export type News = { readonly run: number; readonly fault?: string };

/** Far above what any of these small inputs should take. */
const SLOW_MICROSECONDS = 2_000_000;

const [seed = 0, first = 0] = process.argv.slice(2).map(Number);
const tell = (news: News): Promise<unknown> => new Promise((sent) => process.send?.(news, sent));

function nameOf(error: unknown): string {
  if (error instanceof AssertionError) return error.message.split("\n")[0] ?? "";
  if (!(error instanceof Error)) return `threw ${String(error)}`;
  return `${error.name} at ${/src\/[^)\n]+/.exec(error.stack ?? "")?.[0] ?? error.message}`;
}

for (let run = first; process.connected; run++) {
  const input = inputOf(seed, run);
  await tell({ run });
  const before = process.cpuUsage();
  try {
    const { format } = await examine(input);
    if (process.cpuUsage(before).user > SLOW_MICROSECONDS) await tell({ run, fault: `slow as ${format}` });
  } catch (error) {
    await tell({ run, fault: nameOf(error) });
  }
}
