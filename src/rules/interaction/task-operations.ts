/** Polling a task, listing it and fetching its result. */
import { defineRule } from "../../engine/rule.js";
import { httpResponse, request, response, result } from "../../engine/trigger.js";
import { fail, noSubject, pass, undecided, type Verdict } from "../../engine/verdict.js";
import { describe } from "../../json/describe.js";
import { asString } from "../../json/value.js";
import type { Message } from "../../session/subject.js";
import { ERROR_CODE } from "../../spec/names.js";
import { isStateless } from "../../spec/revisions.js";
import { namedTaskId, reportsIn } from "../../trackers/task-reports.js";
import { knowsAllTasks, latestListing, namedTask, taskTracker } from "../../trackers/tasks.js";
import { malformed, refusedWith } from "./subjects.js";

const reportsNamedTask = defineRule({
  id: "task-response-is-for-named-task",
  summary: "The result of tasks/get or tasks/cancel is the task that the request named.",
  clauses: ["tasks.id-parameter-rules", "task-extension.reports-named-task"],
  why: "The requestor takes the state of another task for that of its own.",
  fix: "Look the task up by params.taskId, and return it under that id.",
  on: [result("tasks/get", "tasks/cancel")],
  check(message) {
    const [report] = reportsIn(message);
    if (report === undefined) return noSubject;
    const asked = namedTaskId(message);
    if (asked === undefined || report.id === undefined) return malformed;
    if (report.id === asked) return pass;
    if (message.request?.redacted?.includes("/params/taskId")) return undecided("the value was redacted");
    return fail({
      message: `The ${message.from} answered ${message.method} with another task than the one named.`,
      expected: describe(asked),
      actual: describe(report.id),
      pointer: "/result/taskId",
      related: message.request?.line,
    });
  },
});

/** These codes say that the operation or its caller is unwelcome, whichever task it names. */
const NOT_ABOUT_THE_TASK: ReadonlySet<unknown> = new Set([
  ERROR_CODE.methodNotFound,
  ERROR_CODE.headerMismatch,
  ERROR_CODE.missingClientCapability,
  ERROR_CODE.unsupportedProtocolVersion,
]);

function saysTaskIsUnknown({ body }: Message): boolean {
  const text = asString(body?.message)?.slice(0, 500) ?? "";
  return /task/i.test(text) && /not found|unknown|no such|not exist|nonexistent|expired/i.test(text);
}

const unknownTaskErrorCode = defineRule({
  id: "unknown-task-error-code",
  clauses: [
    "tasks.unknown-id-error-code",
    "task-extension.unknown-id-error-code",
    "task-extension.unknown-id-refused",
  ],
  why: "By this code a requestor tells a task that is gone from a failure that is worth another try.",
  fix: "Answer with -32602 when the task id is unknown or has expired.",
  on: [response("tasks/get", "tasks/result", "tasks/cancel", "tasks/update")],
  uses: [taskTracker],
  check(message) {
    const { kind, method, body } = message;
    if (namedTaskId(message) === undefined) return noSubject;
    let clause = "tasks.unknown-id-error-code";
    if (isStateless(message.revision)) {
      clause =
        method === "tasks/get" ? "task-extension.unknown-id-error-code" : "task-extension.unknown-id-refused";
    }
    const known = namedTask(message) !== undefined;
    if (kind === "result")
      return known ? noSubject : undecided("the task may come from another session", { clause });
    // The error of tasks/result for a real task is that of the underlying request.
    const admitted = saysTaskIsUnknown(message) && !(known && method === "tasks/result");
    if (!admitted && (known || NOT_ABOUT_THE_TASK.has(body?.code))) return noSubject;
    if (body?.code === ERROR_CODE.methodNotFound && /method/i.test(String(body.message))) return noSubject;
    if (!admitted && !knowsAllTasks(message))
      return undecided("the task may be missing from the capture", { clause });
    return refusedWith(ERROR_CODE.invalidParams, message, `${method} for an unknown task`, {
      clause,
      doubt: admitted ? undefined : "the task may exist, and the error have another cause",
    });
  },
});

function outcomeMismatch(message: Message, status: string, related: number): Verdict {
  const { kind, body, from } = message;
  const failed = kind === "error" || body?.isError === true;
  if (status === "cancelled") return noSubject;
  if (failed === (status === "failed")) return pass;
  if (kind === "error" && body?.code === ERROR_CODE.invalidParams)
    return undecided("the task may have expired");
  const outcome = kind === "error" ? "an error" : `a result with${failed ? "" : "out"} isError`;
  let doubt: string | undefined;
  if (kind === "error") doubt = "fetching the result may itself have failed";
  else if (failed) doubt = "the page only recommends the status failed for a tool error";
  return fail({
    message: `The ${from} answered tasks/result for a ${status} task with ${outcome}.`,
    expected: status === "failed" ? "the error of the underlying request" : "its successful result",
    actual: outcome,
    pointer: kind === "error" ? "/error" : "/result/isError",
    related,
    doubt:
      doubt ??
      (namedTask(message)?.origin?.method === "tools/call"
        ? undefined
        : "a request can fail in ways that its result does not mark"),
  });
}

const resultAgreesWithStatus = defineRule({
  id: "task-result-agrees-with-status",
  clauses: ["tasks.result-is-outcome"],
  why: "The status and the result tell different stories, and a requestor may act on either.",
  fix: "Store the outcome and the status together: failed for an error or a tool result with isError, completed otherwise.",
  on: [response("tasks/result")],
  uses: [taskTracker],
  check(message) {
    const end = namedTask(message)?.end;
    if (end?.status === undefined) return noSubject;
    return message.faults?.length ? malformed : outcomeMismatch(message, end.status, end.line);
  },
});

const retrievableTaskListed = defineRule({
  id: "retrievable-task-listed",
  clauses: ["tasks.retrievable-is-listed"],
  why: "A requestor that has lost a task's id finds the task again only through the list.",
  fix: "List every task that tasks/get can find, and add nextCursor when a page leaves some out.",
  on: [result("tasks/get")],
  uses: [taskTracker],
  check(message) {
    const listing = latestListing(message);
    const task = namedTask(message);
    // Only a task that was there before the listing and is still there after it must have been in it.
    if (!listing || !task || task.missedAt === listing.line) return noSubject;
    if (task.firstLine > listing.requestLine || (message.request?.line ?? 0) < listing.line) return noSubject;
    if (task.listedAt === listing.line) return pass;
    return fail({
      message: `The ${message.from} found a task that its complete tasks/list had left out.`,
      expected: "the task in that list",
      actual: "a list without it",
      pointer: "/result/taskId",
      related: listing.line,
      doubt: message.session.shared ? "the list may have been for another requestor" : undefined,
    });
  },
  needs: ["order"],
});

/** Timers fire early and recorders stamp late, so a poll is too soon only by a clear margin. */
const LEAST_SHARE_OF_INTERVAL = 0.75;

const pollIntervalRespected = defineRule({
  id: "task-poll-interval-respected",
  clauses: ["tasks.poll-interval-respected", "task-extension.poll-interval-respected"],
  atMost: "info",
  why: "Faster polls load the receiver, which may then limit them.",
  fix: "Wait for the task's poll interval between two tasks/get requests.",
  on: [request("tasks/get")],
  uses: [taskTracker],
  check(message) {
    const { polledAt, pollInterval } = namedTask(message) ?? {};
    if (polledAt === undefined || pollInterval === undefined) return noSubject;
    const waited = Date.parse(message.event.time ?? "") - Date.parse(polledAt);
    if (!(waited >= 0)) return undecided("the capture has no usable times");
    if (waited >= pollInterval * LEAST_SHARE_OF_INTERVAL) return pass;
    return fail({
      message: `The ${message.from} polled a task sooner than its poll interval suggests.`,
      expected: `${pollInterval} ms between polls`,
      actual: `${waited} ms`,
    });
  },
});

const pollNotStreamed = defineRule({
  id: "task-poll-not-streamed",
  clauses: ["tasks.poll-not-streamed"],
  atMost: "info",
  why: "A client that polls wants a short exchange, and not a stream to keep open.",
  fix: "Answer tasks/get with application/json.",
  on: [httpResponse],
  transports: ["http"],
  check({ exchange, response: { status, headers } }) {
    if (exchange.requests[0]?.method !== "tasks/get" || status !== 200) return noSubject;
    const type = headers["content-type"];
    if (type === undefined) return undecided("the response has no content type");
    if (!type.toLowerCase().startsWith("text/event-stream")) return pass;
    return fail({
      message: "The server opened an SSE stream to answer tasks/get.",
      expected: "application/json",
      actual: "text/event-stream",
      pointer: "/headers/content-type",
    });
  },
});

export const taskOperationRules = [
  reportsNamedTask,
  unknownTaskErrorCode,
  resultAgreesWithStatus,
  retrievableTaskListed,
  pollIntervalRespected,
  pollNotStreamed,
];
