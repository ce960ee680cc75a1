import { undecided, type Verdict } from "../../engine/verdict.js";
import type { Message } from "../../session/subject.js";
import { listingWith } from "../../trackers/tool-listings.js";
import type { ToolDefinition } from "../../trackers/tool-pages.js";

export const MALFORMED = undecided("malformed");

/** Judges each named tool of a `tools/list` result. `pointer` is the tool's own. */
export function eachTool(
  message: Message,
  judge: (tool: ToolDefinition, pointer: string) => Verdict | readonly Verdict[],
): Verdict | Verdict[] {
  const tools = listingWith(message)?.page.content?.tools;
  return tools?.flatMap((tool) => judge(tool, `/result/tools/${tool.index}`)) ?? MALFORMED;
}
