/** Fuzzes this project's own readers, engine and reports. See docs/quality.md. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { inputOf } from "./inputs.js";
import type { News } from "./worker.js";

const OUTPUT = ".cache/self-fuzz";
const PATIENCE_MS = 60_000;

const { values } = parseArgs({
  options: { seed: { type: "string", default: "1" }, minutes: { type: "string", default: "10" } },
});
const [seed, minutes] = [Number(values.seed), Number(values.minutes)];
if (!Number.isInteger(seed) || !(minutes > 0)) {
  console.error("--seed takes a whole number, and --minutes a positive one.");
  process.exit(2);
}
const deadline = Date.now() + minutes * 60_000;
const faults = new Map<string, number>();
let runs = 0;

function record(fault: string, run: number): void {
  faults.set(fault, (faults.get(fault) ?? 0) + 1);
  if (faults.get(fault) !== 1) return;
  const { origin, bytes, options, cut } = inputOf(seed, run);
  const path = `${OUTPUT}/${seed}-${run}`;
  writeFileSync(path, bytes);
  console.log(`${fault}\n  ${path}, from ${origin}, with ${JSON.stringify(options)}, cut at ${cut}`);
}

/** Lasts until the deadline, or until an input hangs or kills the worker. */
async function shift(): Promise<void> {
  const first = runs;
  const worker = fork(new URL("worker.ts", import.meta.url), [String(seed), String(first)]);
  const watchdog = setTimeout(() => worker.kill("SIGKILL"), PATIENCE_MS);
  let finished = false;
  worker.on("message", ({ run, fault }: News) => {
    watchdog.refresh();
    if (finished) return;
    if (fault !== undefined) record(fault, run);
    else if (Date.now() < deadline) runs = run + 1;
    else finished = worker.kill();
  });
  await once(worker, "close");
  clearTimeout(watchdog);
  if (runs === first) throw new Error("The worker examined no input.");
  if (!finished) record(`hung or died in run ${runs - 1}`, runs - 1);
}

mkdirSync(OUTPUT, { recursive: true });
while (Date.now() < deadline) await shift();
for (const [fault, count] of faults) console.log(`${count} × ${fault}`);
console.log(`${runs} inputs in ${minutes} minutes with seed ${seed}: ${faults.size} distinct faults.`);
process.exitCode = faults.size > 0 ? 1 : 0;
