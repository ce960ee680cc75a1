import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";

/** Returns the faults of a value under a published schema. `exact` also refuses members that the schema omits. */
export function published(name, { exact = false } = {}) {
  const text = readFileSync(new URL(`../../docs/schemas/${name}.schema.json`, import.meta.url), "utf8");
  const close = (_, value) =>
    exact && value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value;
  const validate = new Ajv2020({ strict: false }).compile(JSON.parse(text, close));
  return (value) => (validate(value) ? [] : validate.errors);
}
