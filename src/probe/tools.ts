import { exampleOf } from "../drive/example.js";
import { describeError, resultOf, type Reply } from "../drive/reply.js";
import { isSelected } from "../drive/tools.js";
import { plural, quote } from "../json/describe.js";
import { asObject, isArray, member, type WireObject } from "../json/value.js";
import { within } from "../wire/within.js";
import { someOf, type Item } from "./lists.js";
import type { Run } from "./run.js";
import { callAsTask, followTask, taskSupportOf } from "./tasks.js";

/** The tools that may be called. It tells the user of the others. */
export function chooseTools(run: Run, listed: readonly Item[]): Item[] {
  const { tools: selection, onNote } = run.options;
  const skipped = listed.filter(({ definition }) => !isSelected(definition, selection)).map(({ key }) => key);
  if (skipped.length > 0) {
    const how = selection === "read-only" ? "" : ", --tools read-only";
    onNote(
      `${plural(skipped.length, "tool")} not called: ${someOf(skipped)}. Include tools with --tools NAME,NAME${how} or --tools all.`,
    );
  }
  return listed.filter(({ definition }) => isSelected(definition, selection));
}

export function argumentsFor(run: Run, { key, definition }: Item): WireObject {
  return run.options.toolArguments.get(key) ?? asObject(exampleOf(definition.inputSchema)) ?? {};
}

export async function callTools(run: Run, tools: readonly Item[]): Promise<void> {
  let hasCancelled = false;
  for (const tool of tools) {
    const params = { name: tool.key, arguments: argumentsFor(run, tool) };
    const support = taskSupportOf(run, tool);
    if (support !== "forbidden") noteFailure(run, tool, await callAsTask(run, params));
    if (support === "required") continue;
    let hasProgress = false;
    const stop = (await run.client()).onNotification((method) => {
      hasProgress ||= method === "notifications/progress";
    });
    const reply = await run.ask("tools/call", { ...params, _meta: run.invitation() });
    stop();
    const result = resultOf(reply);
    const isTask = run.isStateless && result?.resultType === "task";
    noteFailure(run, tool, isTask ? await followTask(run, params, result) : reply);
    if (!hasProgress || hasCancelled || !result || isTask) continue;
    hasCancelled = true;
    await cancelMidway(run, params);
  }
}

/** A tool that reports progress runs long enough to be cancelled while it works. */
async function cancelMidway(run: Run, params: WireObject): Promise<void> {
  const client = await run.client();
  const call = client.start("tools/call", { ...params, _meta: run.invitation() });
  const stop = client.onNotification((method) => {
    if (method === "notifications/progress") call.cancel();
  });
  await within(client.timeoutMs / 2, call.reply);
  stop();
  call.cancel();
}

function noteFailure(run: Run, { key }: Item, reply: Reply | undefined): void {
  const result = reply && resultOf(reply);
  const text = isArray(result?.content) ? member(result.content[0], "text") : undefined;
  const said = typeof text === "string" ? ` (${quote(text, 120)})` : "";
  const failure =
    reply?.kind === "error" ? describeError(reply.error) : result?.isError === true && `an error${said}`;
  if (!failure) return;
  run.options.onNote(
    `The tool ${quote(key)} gave ${failure}, so no successful result of it was judged. Give it arguments under "toolArguments" in the configuration.`,
  );
}
