import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const BIN = fileURLToPath(new URL("../../bin/mcp-referee.js", import.meta.url));

/** A path in a folder that lasts as long as the test. */
export function scratchFile(name = "run.jsonl") {
  const folder = mkdtempSync(join(tmpdir(), "mcp-referee-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, name);
}

export function linesOf(path) {
  return readFileSync(path, "utf8").trimEnd().split("\n").map((line) => JSON.parse(line));
}

/** Starts the command. `outcome` reads whatever output nobody has read yet. */
export function launch(args, options) {
  const child = spawn(process.execPath, [BIN, ...args], options);
  const exited = once(child, "exit");
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.on("error", () => undefined);
  async function outcome() {
    const [stdout, stderr, [code, signal]] = await Promise.all([buffer(child.stdout), buffer(child.stderr), exited]);
    return { stdout, stderr: stderr.toString(), code, signal };
  }
  return { child, outcome };
}

/** The next bytes of a stream, leaving it paused. */
export async function nextChunk(stream) {
  for (;;) {
    const chunk = stream.read();
    if (chunk !== null) return chunk;
    await once(stream, "readable");
  }
}

/** The URL that a command which listens prints on standard error. */
export async function urlOf(child) {
  let text = "";
  while (!/127\.0\.0\.1:\d+\S*\s/.test(text)) text += await nextChunk(child.stderr);
  return /http:\/\/127\.0\.0\.1:\d+\S*/.exec(text)[0];
}
