/** The form of a client's HTTP requests. */
import { defineRule, type Rule } from "../../engine/rule.js";
import { frame, httpRequest, sentBy } from "../../engine/trigger.js";
import { fail, noSubject, pass, undecided, type Verdict } from "../../engine/verdict.js";
import { quote } from "../../json/describe.js";
import type { HttpRequest } from "../../session/subject.js";
import { MEDIA_TYPE, mediaTypeOf } from "../../spec/headers.js";
import { failHeader } from "./heads.js";

const BOTH_TYPES = [MEDIA_TYPE.json, MEDIA_TYPE.eventStream];
const USUAL_ACCEPT = BOTH_TYPES.join(", ");
const ZERO_WEIGHT = /;\s*q=0(?:\.0*)?\s*(?:;|$)/i;

/** How an Accept header treats a media type. The most specific range decides (RFC 9110, 12.5.1). */
export function acceptance(accept: string | undefined, mediaType: string): "named" | "wildcard" | "refused" {
  const ranges = accept?.split(",") ?? [];
  for (const wanted of [mediaType, mediaType.replace(/\/.*/, "/*"), "*/*"]) {
    const range = ranges.find((candidate) => mediaTypeOf(candidate) === wanted);
    if (range === undefined) continue;
    if (ZERO_WEIGHT.test(range)) return "refused";
    return wanted === mediaType ? "named" : "wildcard";
  }
  return "refused";
}

function checkAccept(subject: HttpRequest, mediaTypes: readonly string[]): Verdict {
  const { method, headers } = subject.exchange.request;
  if (headers.accept === USUAL_ACCEPT) return pass;
  const unnamed = mediaTypes.filter((type) => acceptance(headers.accept, type) !== "named");
  if (unnamed.length === 0) return pass;
  const covered = unnamed.every((type) => acceptance(headers.accept, type) === "wildcard");
  return failHeader(subject, "accept", headers.accept, {
    message: `The client's ${method} does not list ${unnamed.join(" or ")} in its Accept header.`,
    expected: mediaTypes.join(" and "),
    doubt: covered ? "a wildcard covers it, which some servers accept" : undefined,
  });
}

const messagesArePosted = defineRule({
  id: "messages-are-posted",
  clauses: ["http.messages-posted"],
  why: "Servers read messages from POST requests only, so the message is lost.",
  fix: "Send every message with the HTTP method POST.",
  on: [sentBy("client", frame)],
  transports: ["http", "sse"],
  check({ exchange, form }) {
    if (exchange === undefined || (form !== "message" && form !== "batch")) return noSubject;
    const { request } = exchange;
    if (request.method === "POST") return pass;
    return fail({
      line: exchange.line,
      message: `The client sent a message with the HTTP method ${quote(request.method)}.`,
      expected: "POST",
      actual: quote(request.method),
    });
  },
});

const postHasBody = defineRule({
  id: "post-has-body",
  clauses: ["http.post-holds-message"],
  why: "A POST without a message asks nothing, and servers refuse it.",
  fix: "Put one JSON-RPC message in the body.",
  on: [httpRequest],
  transports: ["http"],
  check({ exchange: { request, body } }) {
    if (request.method !== "POST") return noSubject;
    if (body !== "unknown") return pass;
    if (request.headers["content-length"] !== "0") return undecided("the capture does not show the body");
    return fail({
      message: "The client sent a POST without a body.",
      expected: "a JSON-RPC message",
      actual: "nothing",
    });
  },
});

const postAcceptsJsonAndSse = defineRule({
  id: "post-accepts-json-and-sse",
  clauses: ["http.post-accept"],
  why: "The server chooses between JSON and a stream for each answer. Many refuse other clients with 406.",
  fix: `Send "Accept: ${USUAL_ACCEPT}" with every POST.`,
  on: [httpRequest],
  transports: ["http"],
  universal: true,
  check: (subject) =>
    subject.exchange.request.method === "POST" ? checkAccept(subject, BOTH_TYPES) : noSubject,
});

const getAcceptsSse = defineRule({
  id: "get-accepts-sse",
  clauses: ["http.get-accept"],
  why: "A GET can only be answered by an event stream, so servers refuse one that does not accept it.",
  fix: 'Send "Accept: text/event-stream" with every GET.',
  on: [httpRequest],
  transports: ["http"],
  check: (subject) =>
    subject.exchange.request.method === "GET" ? checkAccept(subject, [MEDIA_TYPE.eventStream]) : noSubject,
});

export const requestRules: readonly Rule[] = [
  messagesArePosted,
  postHasBody,
  postAcceptsJsonAndSse,
  getAcceptsSse,
];
