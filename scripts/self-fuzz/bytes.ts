/** Damage to a file that knows nothing of its format. */
import type { Dice } from "./dice.js";

const TOKENS = [
  ...[
    '"',
    "\\",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\n",
    "\r",
    "\r\n",
    "\n\n",
    "\0",
    "\t",
    " ",
    "\ufeff",
    "\u2028",
  ],
  ...["null", "-1", "1e999", "99999999999999999999", '"__proto__"', '{"toString":1}', "\\ud800", "\x1b[31m"],
  ...[
    "data: ",
    "event: ",
    "id: ",
    "retry: ",
    "> ",
    "< ",
    "-> ",
    "<- ",
    "HTTP/1.1 200 OK\n",
    "POST / HTTP/1.1\n",
  ],
  ...["...", "…", "[truncated]", "%", "]]>", "<!--", "::error::"],
].map((token) => Buffer.from(token));

export function damageBytes(bytes: Buffer, donor: Buffer, dice: Dice): Buffer {
  const at = dice.below(bytes.length + 1);
  const length = 1 + dice.below(dice.pick([2, 16, 200, 2000]));
  const lineStart = bytes.subarray(0, at).lastIndexOf("\n") + 1;
  const lineEnd = bytes.indexOf("\n", at) + 1 || bytes.length;
  const from = dice.below(donor.length);
  const replace = (start: number, end: number, ...parts: Buffer[]): Buffer =>
    Buffer.concat([bytes.subarray(0, start), ...parts, bytes.subarray(end)]);
  const repeated = (part: Buffer, times: number): Buffer => Buffer.alloc(part.length * times, part);
  return dice.pick([
    () => replace(at, at + 1, Buffer.of(dice.below(256))),
    () => replace(at, at + length),
    () => replace(at, at, dice.pick(TOKENS)),
    () => replace(at, at + 1, dice.pick(TOKENS)),
    () => replace(at, at, repeated(dice.pick(TOKENS), dice.pick([3, 300, 30_000]))),
    () => replace(at, at, repeated(bytes.subarray(at, at + (length % 16)), dice.pick([2, 300, 10_000]))),
    () => replace(at, at, donor.subarray(from, from + length)),
    () => replace(lineStart, lineEnd),
    () => replace(lineStart, lineStart, bytes.subarray(lineStart, lineEnd)),
    () => (dice.oneIn(2) ? bytes.subarray(0, at) : bytes.subarray(lineStart)),
  ])();
}
