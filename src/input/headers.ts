import { isArray, isObject } from "../json/value.js";
import type { Headers } from "../trace/event.js";

/** Lower-cases names, joins repeated ones as HTTP does, and leaves out the pseudo-headers of HTTP/2. */
export function joinHeaders(pairs: Iterable<readonly [unknown, unknown]>): Headers {
  const headers = new Map<string, string>();
  for (const [name, given] of pairs) {
    if (typeof name !== "string" || name.startsWith(":")) continue;
    for (const value of isArray(given) ? given : [given]) {
      if (typeof value !== "string" && typeof value !== "number") continue;
      const earlier = headers.get(name.toLowerCase());
      headers.set(name.toLowerCase(), earlier === undefined ? String(value) : `${earlier}, ${value}`);
    }
  }
  return Object.fromEntries(headers);
}

/** Takes an object of headers, or a list of `{name, value}`. */
export function headersOf(value: unknown): Headers {
  if (isArray(value)) return joinHeaders(value.filter(isObject).map(({ name, value }) => [name, value]));
  return joinHeaders(isObject(value) ? Object.entries(value) : []);
}
