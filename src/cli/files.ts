/** The small files that the command reads and writes: configuration, baselines and reports. */
import { mkdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { reasonOf, UsageError } from "../judge/usage-error.js";

export function readJsonFile(path: string, what: string): unknown {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new UsageError(`Cannot read the ${what} ${path}: ${reasonOf(error)}.`);
  }
  // PowerShell writes UTF-16, and Notepad a byte order mark, which the decoder drops.
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch (error) {
    throw new UsageError(`The ${what} ${path} is not valid JSON: ${reasonOf(error)}.`);
  }
}

/** A reader sees the old file or the new one, never a part. Devices and pipes are written directly. */
export function replaceFile(path: string, text: string, what: string): void {
  let temporary: string | undefined;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) return writeFileSync(path, text);
    const target = existing ? realpathSync(path) : path;
    mkdirSync(dirname(target), { recursive: true });
    temporary = `${target}.${process.pid}.tmp`;
    writeFileSync(temporary, text, { flush: true, ...(existing && { mode: existing.mode }) });
    renameSync(temporary, target);
  } catch (error) {
    if (temporary) rmSync(temporary, { force: true });
    throw new UsageError(`Cannot write the ${what} ${path}: ${reasonOf(error)}.`);
  }
}
