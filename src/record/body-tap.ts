import { Transform } from "node:stream";
import { finished } from "node:stream/promises";
import * as zlib from "node:zlib";
import { quote } from "../json/describe.js";
import type { Headers } from "../trace/event.js";
import { readBody, type BodyPart } from "../wire/http.js";

/** Node has zstd from 22.15 on. */
const { createZstdDecompress } = zlib as { createZstdDecompress?: () => Transform };

const DECODERS = new Map<string, (() => Transform) | undefined>([
  ["gzip", zlib.createGunzip],
  ["x-gzip", zlib.createGunzip],
  ["deflate", zlib.createInflate],
  ["br", zlib.createBrotliDecompress],
  ["zstd", createZstdDecompress],
]);

/** Reads the bytes of a body. Each step is over when its promise, if any, settles. */
interface Reading {
  push(chunk: Buffer): Promise<unknown> | undefined;
  end(): Promise<unknown> | undefined;
}

function startReading(
  headers: Headers,
  onPart: (part: BodyPart) => void,
  warn: (message: string) => void,
): Reading {
  const body = readBody(headers, onPart);
  const coding = headers["content-encoding"]?.trim().toLowerCase() || "identity";
  if (coding === "identity") return { push: (chunk) => void body.push(chunk), end: () => void body.end() };

  const giveUp = (): void => {
    warn(`Cannot decode a body in the content coding ${quote(coding)}, so it is recorded as unchecked.`);
    onPart({ message: {}, abridged: true });
  };
  const decoder = DECODERS.get(coding)?.();
  if (decoder === undefined) {
    giveUp();
    return { push: () => undefined, end: () => undefined };
  }
  decoder.on("data", (chunk: Buffer) => body.push(chunk));
  const done = finished(decoder).then(() => body.end(), giveUp);
  return {
    push: (chunk) =>
      new Promise<void>((resolve) => {
        const next = (): void => {
          decoder.off("close", next);
          resolve();
        };
        // A write that meets damaged input is never called back.
        decoder.on("close", next).write(chunk, next);
      }),
    end() {
      decoder.end();
      return done;
    },
  };
}

/**
 * Passes a body on unchanged and records its decoded parts. A chunk goes on once it is recorded, or else
 * the peer's answer could reach the transcript ahead of what it answers.
 */
export function tapBody(
  headers: Headers,
  onPart: (part: BodyPart) => void,
  warn: (message: string) => void,
): Transform {
  let reading: Reading | undefined;
  let left = Number(headers["content-length"] ?? Infinity);
  async function take(chunk: Buffer): Promise<void> {
    reading ??= startReading(headers, onPart, warn);
    await reading.push(chunk);
    left -= chunk.length;
    if (left === 0) await reading.end();
  }
  return new Transform({
    transform: (chunk: Buffer, _, done) => void take(chunk).then(() => done(null, chunk), done),
    flush: (done) => void Promise.resolve(left === 0 ? undefined : reading?.end()).then(() => done(), done),
  });
}
