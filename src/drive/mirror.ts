import { validateHeaderName, validateHeaderValue } from "node:http";
import { asObject, member, type WireObject } from "../json/value.js";
import { encodeHeaderValue, HEADER, mirroredName } from "../spec/headers.js";

/** Whether HTTP can carry this header. Names and values that a server chose may be anything. */
export function isSendable(name: string, value: string): boolean {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return true;
  } catch {
    return false;
  }
}

/** The headers that repeat a stateless request's body. `inputSchema` is that of the tool called, if any. */
export function mirroredHeaders(
  method: string,
  params: WireObject | undefined,
  inputSchema?: unknown,
): Record<string, string> {
  const name = mirroredName(method, params);
  const headers: [string, string][] = [
    [HEADER.method, method],
    ...paramHeaders(inputSchema, params?.arguments),
  ];
  if (name !== undefined) headers.push([HEADER.name, encodeHeaderValue(name)]);
  return Object.fromEntries(headers.filter((header) => isSendable(...header)));
}

function* paramHeaders(schema: unknown, instance: unknown): Generator<[string, string]> {
  for (const [name, property] of Object.entries(asObject(member(schema, "properties")) ?? {})) {
    const value = member(instance, name);
    const header = member(property, "x-mcp-header");
    if (value === undefined || value === null) continue;
    if (typeof value === "object") yield* paramHeaders(property, value);
    else if (typeof header === "string")
      yield [HEADER.paramPrefix + header.toLowerCase(), encodeHeaderValue(String(value))];
  }
}
