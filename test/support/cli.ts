import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "bin/mcp-referee.js");

/** Runs the built command. `options` go to spawnSync. */
export function cli(args, options = {}) {
  const run = spawnSync(process.execPath, [BIN, ...args], {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: 100_000,
    ...options,
  });
  return { status: run.status, stdout: run.stdout, stderr: run.stderr };
}

/** A folder that is removed after the current test. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "mcp-referee-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
