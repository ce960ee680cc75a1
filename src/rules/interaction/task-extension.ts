/** What the tasks extension of 2026-07-28 asks of a server, beyond what it shares with the older tasks. */
import { defineRule } from "../../engine/rule.js";
import { notification, response, result, sentBy } from "../../engine/trigger.js";
import { fail, noSubject, pass, passFor, undecided } from "../../engine/verdict.js";
import { describe, quote } from "../../json/describe.js";
import { childPointer } from "../../json/pointer.js";
import { asObject, type WireObject } from "../../json/value.js";
import { capabilitiesOf } from "../../session/capabilities.js";
import type { Message } from "../../session/subject.js";
import { ERROR_CODE, META, TASKS_EXTENSION } from "../../spec/names.js";
import { when } from "../../trackers/guard.js";
import { ACKNOWLEDGED, filterIn, LISTEN, subscriptionOf } from "../../trackers/listens.js";
import { isTerminal, reportsIn } from "../../trackers/task-reports.js";
import {
  namedTask,
  sessionHasTasks,
  taskOfProgress,
  taskTakeoverTracker,
  taskTracker,
} from "../../trackers/tasks.js";
import { malformed, refusedWith, unknownCapabilities } from "./subjects.js";

/** Undefined when the capabilities are unknown. */
function declaresExtension(capabilities: WireObject | undefined): boolean | undefined {
  return capabilities && asObject(capabilities.extensions)?.[TASKS_EXTENSION] !== undefined;
}

function isTypedAsTask({ body }: Message): boolean {
  return body?.resultType === "task";
}

const taskOnlyWhereAllowed = defineRule({
  id: "task-returned-only-where-allowed",
  summary: "The resultType task answers only a tools/call that declared the tasks extension.",
  clauses: ["task-extension.task-only-if-declared", "task-extension.task-type-only-on-creation"],
  why: "A client that did not ask for tasks, or cannot get one from this method, rejects the result.",
  fix: 'Use the resultType "task" only for a new task, in answer to a tools/call that declares the extension.',
  on: [when(isTypedAsTask, sentBy("server", result()))],
  check(message) {
    const { method, standing } = message;
    if (standing !== "defined") return noSubject;
    const details = {
      actual: describe("task"),
      pointer: "/result/resultType",
      related: message.request?.line,
    };
    const clause = "task-extension.task-type-only-on-creation";
    if (method !== "tools/call") {
      return fail({
        clause,
        message: `The server answered ${method} with the resultType "task".`,
        expected: 'the resultType "complete"',
        ...details,
      });
    }
    const declared = declaresExtension(capabilitiesOf(message, "client"));
    if (declared !== false) return [declared ? pass : unknownCapabilities, passFor({ clause })];
    return fail({
      message: "The server returned a task to a request that did not declare the tasks extension.",
      expected: `a plain result, or error ${ERROR_CODE.missingClientCapability}`,
      ...details,
    });
  },
});

const undeclaredUseRefused = defineRule({
  id: "undeclared-task-extension-refused",
  clauses: ["task-extension.undeclared-use-refused"],
  why: "The error tells the client exactly which capability to add.",
  fix: "Answer with -32021, and name the extension in data.requiredCapabilities.",
  on: [response("tasks/get", "tasks/update", "tasks/cancel", LISTEN), notification(ACKNOWLEDGED)],
  check(message) {
    const { kind, method, body } = message;
    const subscription = subscriptionOf(message);
    const asked = subscription?.request ?? message.request;
    if (!asked?.valid || declaresExtension(asObject(asked.meta?.[META.clientCapabilities])) !== false)
      return noSubject;
    if (subscription && (kind === "result" || !subscription.asked?.has("taskIds"))) return noSubject;
    // A server without the extension knows neither the methods nor the filter.
    const offered = declaresExtension(capabilitiesOf(message, "server"));
    if (kind === "error") {
      if (!offered && body?.code !== ERROR_CODE.missingClientCapability) return noSubject;
      return refusedWith(
        ERROR_CODE.missingClientCapability,
        message,
        `${method} without the tasks extension`,
        {
          doubt: "the request may have had another fault as well",
        },
      );
    }
    if (subscription && !offered && !filterIn(body)?.has("taskIds")) return noSubject;
    return fail({
      message: `The server served ${subscription ? "a subscription to tasks" : method} for a request that did not declare the tasks extension.`,
      expected: `error ${ERROR_CODE.missingClientCapability}`,
      actual: subscription ? "an acknowledgement" : "a result",
      pointer: subscription ? "/method" : "/result",
      related: asked.line,
    });
  },
});

const taskFoundOnceReturned = defineRule({
  id: "task-found-once-returned",
  clauses: ["task-extension.durable-before-returned"],
  why: "The client's first poll fails, and it gives the task up for lost.",
  fix: "Store the task, and wait until every instance can read it, before returning it.",
  on: [response("tasks/get")],
  uses: [taskTracker],
  check(message) {
    const task = namedTask(message);
    if (!task?.origin || task.found) return noSubject;
    if (message.kind === "result") return pass;
    if (message.body?.code !== ERROR_CODE.invalidParams || !message.request?.valid) return noSubject;
    const age = Date.parse(message.event.time ?? "") - Date.parse(task.origin.requestTime ?? "");
    if (task.cancelAsked || age >= (task.ttl ?? Infinity)) return undecided("the task may have been deleted");
    let doubt = task.ttl === null || age < (task.ttl ?? 0) ? undefined : "the task may have expired";
    if (message.exchange?.request.headers.authorization !== undefined)
      doubt ??= "the poll may have been another user's";
    return fail({
      message: "The server could not find a task that it had returned.",
      expected: "the state of the task",
      actual: `error ${ERROR_CODE.invalidParams}`,
      pointer: "/error/code",
      related: task.origin.line,
      doubt,
    });
  },
});

const failedOnlyForRpcErrors = defineRule({
  id: "task-fails-only-on-rpc-error",
  clauses: ["task-extension.failed-only-for-rpc-errors"],
  why: "A client raises a protocol error for a failed task, so the model never sees the tool's own error text.",
  fix: "Report a tool result with isError as completed, with the result under result.",
  on: [result("tasks/get"), notification("notifications/tasks")],
  check: (message) =>
    reportsIn(message).map(({ status, fields, pointer }) => {
      if (status !== "failed") return noSubject;
      if (fields.error !== undefined) return message.faults?.length ? malformed : pass;
      return fail({
        message: `The server reported a task as failed ${fields.result === undefined ? "without a JSON-RPC error" : "although it has a result"}.`,
        expected: 'a JSON-RPC error, or the status "completed"',
        actual: "no error",
        pointer: `${pointer}/error`,
      });
    }),
});

const acknowledgementEmpty = defineRule({
  id: "task-acknowledgement-empty",
  clauses: ["task-extension.empty-acknowledgement"],
  atMost: "warning",
  why: "Clients read nothing from it, and a status in it promises more than the extension does.",
  fix: 'Answer with only {"resultType": "complete"}; clients get the state from tasks/get.',
  on: [result("tasks/update", "tasks/cancel")],
  check({ body = {}, method }) {
    const extra = Object.keys(body).find((name) => name !== "resultType" && name !== "_meta");
    if (extra === undefined) return pass;
    return fail({
      message: `The server's result for ${method} is not empty.`,
      expected: "no member but resultType and _meta",
      actual: `the member ${quote(extra)}`,
      pointer: childPointer("/result", extra),
      doubt: "the schema lets any result have further members",
    });
  },
});

const taskHasNoProgress = defineRule({
  id: "task-has-no-progress",
  clauses: ["task-extension.no-progress-or-logs"],
  atMost: "warning",
  why: "The client let go of the token when its request was answered, so the progress is never shown.",
  fix: "Report a task's progress in its statusMessage.",
  on: [when(sessionHasTasks, sentBy("server", notification("notifications/progress"))), result("tasks/get")],
  uses: [taskTracker, taskTakeoverTracker],
  check(message) {
    if (message.kind === "result") {
      const { origin, end, sawProgress } = namedTask(message) ?? {};
      const ends = !end && isTerminal(reportsIn(message)[0]?.status);
      return ends && origin?.progressToken !== undefined && !sawProgress ? pass : noSubject;
    }
    // On a subscription, the stream is the finding.
    const origin = subscriptionOf(message) ? undefined : taskOfProgress(message)?.origin;
    if (origin === undefined) return noSubject;
    return fail({
      message: "The server sent progress for a request that it had answered with a task.",
      expected: "no progress for a task",
      actual: "a progress notification",
      pointer: "/params/progressToken",
      related: origin.line,
      doubt: "the extension bans it on a subscription, and elsewhere only calls it unsupported",
    });
  },
});

export const taskExtensionRules = [
  taskOnlyWhereAllowed,
  undeclaredUseRefused,
  taskFoundOnceReturned,
  failedOnlyForRpcErrors,
  acknowledgementEmpty,
  taskHasNoProgress,
];
