/**
 * Writes a transcript. Each event is one synchronous write of a whole line, so that a killed process
 * leaves what it had seen, and several processes can append to one file.
 */
import { randomInt, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { reasonOf, UsageError } from "../judge/usage-error.js";
import type { TranscriptEvent, TranscriptHeader } from "../trace/event.js";

const PRIVATE = 0o600;
const LF = 0x0a;
const MAX_LAUNCH = 9_000_000;

export class TranscriptFile {
  readonly #path: string;
  readonly #onFailure: (message: string) => void;
  #descriptor: number | undefined;
  /** The file's size after this writer's last line. Any other size means that someone else has written. */
  #end = 0;

  constructor(path: string, descriptor: number, onFailure: (message: string) => void) {
    this.#path = path;
    this.#descriptor = descriptor;
    this.#onFailure = onFailure;
  }

  /** Never throws. After one failure nothing more is written, since a gap would look like a fault. */
  write(entry: TranscriptEvent | TranscriptHeader): void {
    if (this.#descriptor === undefined) return;
    try {
      this.#append(this.#descriptor, `${JSON.stringify(entry)}\n`);
    } catch (error) {
      this.close();
      this.#onFailure(`Cannot write to ${this.#path}: ${reasonOf(error)}. The recording ends here.`);
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #append(descriptor: number, line: string): void {
    const { size } = fs.fstatSync(descriptor);
    // A writer that was killed in mid-line must not spoil the next line too.
    const isTorn = size > 0 && size !== this.#end && readAt(descriptor, size - 1, 1)[0] !== LF;
    const bytes = Buffer.from(isTorn ? `\n${line}` : line);
    let written = 0;
    try {
      while (written < bytes.length) written += fs.writeSync(descriptor, bytes, written);
    } catch (error) {
      if (written > 0 && fs.fstatSync(descriptor).size === size + written) fs.ftruncateSync(descriptor, size);
      throw error;
    }
    this.#end = size + written;
  }
}

/** Starts the file at `path` afresh. A UsageError says why it cannot; `onFailure`, why a write failed. */
export function createTranscript(
  path: string,
  header: TranscriptHeader,
  onFailure: (message: string) => void,
): TranscriptFile {
  const file = explained(path, () => {
    fs.mkdirSync(dirname(path), { recursive: true });
    return new TranscriptFile(path, makePrivate(fs.openSync(path, "w+", PRIVATE)), onFailure);
  });
  file.write(header);
  return file;
}

/**
 * Adds to the recording at `path`, or starts one. `launch` keeps this writer's events apart from those
 * of others: it is 0 for the one that created the file, and random for the rest.
 */
export function appendTranscript(
  path: string,
  header: TranscriptHeader,
  onFailure: (message: string) => void,
): { readonly file: TranscriptFile; readonly launch: number } {
  return explained(path, () => {
    fs.mkdirSync(dirname(path), { recursive: true });
    const created = !fs.existsSync(path) && createWithLine(path, `${JSON.stringify(header)}\n`);
    const descriptor = fs.openSync(path, "a+", PRIVATE);
    const isEmpty = fs.fstatSync(descriptor).size === 0;
    if (!isEmpty && !isRecording(readAt(descriptor, 0, 1024).toString())) {
      fs.closeSync(descriptor);
      throw new Error("it holds something other than an earlier recording");
    }
    const file = new TranscriptFile(path, makePrivate(descriptor), onFailure);
    if (isEmpty) file.write(header);
    return { file, launch: created ? 0 : randomInt(1, MAX_LAUNCH) };
  });
}

/** A link makes the file and its header appear at once, so that no other launch can write ahead of it. */
function createWithLine(path: string, line: string): boolean {
  const draft = `${path}.${randomUUID()}`;
  try {
    fs.writeFileSync(draft, line, { mode: PRIVATE, flag: "wx" });
    fs.linkSync(draft, path);
    return true;
  } catch {
    // Another launch was first, or the file system has no links. Opening the file tells any real trouble.
    return false;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** A test driver's transcript does not count: its header would excuse the client of what is added. */
function isRecording(start: string): boolean {
  const [firstLine = ""] = start.split("\n");
  return /^\{.*"(transcript|from)"/.test(firstLine) && !/^\{"transcript".*"judged"/.test(firstLine);
}

function makePrivate(descriptor: number): number {
  const stats = fs.fstatSync(descriptor);
  const isOwnFile = stats.isFile() && stats.uid === process.getuid?.();
  if (isOwnFile && (stats.mode & 0o077) !== 0) fs.fchmodSync(descriptor, PRIVATE);
  return descriptor;
}

function readAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.alloc(length);
  return buffer.subarray(0, fs.readSync(descriptor, buffer, 0, length, position));
}

function explained<T>(path: string, open: () => T): T {
  try {
    return open();
  } catch (error) {
    throw new UsageError(`Cannot write to ${path}: ${reasonOf(error)}.`, { cause: error });
  }
}
