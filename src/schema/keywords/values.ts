/** `type`, `const` and `enum`. */
import { quote, shorten } from "../../json/describe.js";
import { isArray, isObject } from "../../json/value.js";
import { canonical } from "../canonical.js";
import { REDACTED } from "../hidden.js";
import { spend } from "../meter.js";
import { either, fault } from "../miss.js";
import type { Check, Site } from "../node.js";
import { all } from "./all.js";

const TYPES = new Map<unknown, { noun: string; test(value: unknown): boolean }>([
  ["null", { noun: "null", test: (value) => value === null }],
  ["boolean", { noun: "a boolean", test: (value) => typeof value === "boolean" }],
  ["string", { noun: "a string", test: (value) => typeof value === "string" }],
  ["number", { noun: "a number", test: (value) => typeof value === "number" }],
  [
    "integer",
    { noun: "an integer", test: (value) => typeof value === "number" && Math.floor(value) === value },
  ],
  ["array", { noun: "an array", test: isArray }],
  ["object", { noun: "an object", test: isObject }],
]);

export function valueChecks({ keywords }: Site): Check | undefined {
  return all([
    typeCheck(keywords.type),
    keywords.const === undefined ? undefined : oneOfValues([keywords.const]),
    isArray(keywords.enum) ? oneOfValues(keywords.enum) : undefined,
  ]);
}

function typeCheck(names: unknown): Check | undefined {
  const types = [names].flat().flatMap((name) => TYPES.get(name) ?? []);
  if (types.length === 0) return undefined;
  const expected = either(types.map((type) => type.noun));
  return (value) => {
    for (const type of types) if (type.test(value)) return undefined;
    return fault(expected, value, "type");
  };
}

function oneOfValues(allowed: readonly unknown[]): Check {
  const isContainer = (value: unknown): boolean => typeof value === "object" && value !== null;
  const scalars = new Set(allowed.filter((value) => !isContainer(value)));
  const containers = new Set(
    allowed.filter(isContainer).map((one) => canonical(one, { steps: Infinity }).key),
  );
  const expected =
    either(allowed.slice(0, 8).map(show), allowed.length) || "no value, since the enum is empty";
  return (value, run) => {
    if (typeof value === "string") spend(run, value.length >> 8);
    if (scalars.has(value)) return undefined;
    if (containers.size > 0 && isContainer(value)) {
      const { key, hasHidden } = canonical(value, run);
      if (hasHidden) return REDACTED;
      if (containers.has(key)) return undefined;
    }
    return fault(expected, value, "value");
  };
}

function show(value: unknown): string {
  return typeof value === "string" ? quote(value, 40) : shorten(JSON.stringify(value), 40);
}
