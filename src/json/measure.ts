import type { BudgetName, Budgets } from "./budgets.js";
import { isArray, isObject } from "./value.js";

/**
 * Holds a value that is already in memory to the budgets. It returns the budget that the value breaks, or
 * else about how long its JSON is. A cycle ends as too deep.
 */
export function measureValue(root: unknown, budgets: Budgets): BudgetName | number {
  const waiting: [unknown, number][] = [[root, 0]];
  let values = 0;
  let bytes = 0;
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [value, depth] = next;
    if (++values + waiting.length > budgets.maxValues) return "maxValues";
    if (typeof value === "string") {
      const length = Buffer.byteLength(value);
      if (length > budgets.maxStringBytes) return "maxStringBytes";
      bytes += length + 2;
    } else if (isArray(value) || isObject(value)) {
      if (depth >= budgets.maxDepth) return "maxDepth";
      const items = isArray(value) ? value : Object.values(value);
      if (isArray(value) && items.length > budgets.maxArrayItems) return "maxArrayItems";
      if (!isArray(value) && items.length > budgets.maxObjectMembers) return "maxObjectMembers";
      if (!isArray(value)) for (const name in value) bytes += name.length + 3;
      for (const item of items) waiting.push([item, depth + 1]);
      bytes += items.length + 1;
    } else {
      bytes += String(value).length;
    }
    if (bytes > budgets.maxMessageBytes) return "maxMessageBytes";
  }
  return bytes;
}
