/**
 * Which origins to trust is the server's choice, so a recording proves a fault only for an origin that
 * cannot exist: one under `.invalid` (RFC 6761), such as a test driver sends.
 */
import { defineRule, type Rule } from "../../engine/rule.js";
import { httpResponse } from "../../engine/trigger.js";
import { noSubject, pass, undecided } from "../../engine/verdict.js";
import { quote } from "../../json/describe.js";
import { isSuccess } from "../../spec/headers.js";
import { isInitialize } from "../../trackers/http-sessions.js";
import { comesFirst, failStatus, refusedEarlier } from "./heads.js";

const IMPOSSIBLE_ORIGIN = /\.invalid(?::\d+)?$/i;

const foreignOriginRefused = defineRule({
  id: "foreign-origin-refused",
  clauses: ["http.origin-validated"],
  why: "Any web page that the user opens can then call the server, even one on localhost, through DNS rebinding.",
  fix: "Compare Origin with a list of trusted origins before anything else, and answer 403 to the rest.",
  on: [httpResponse],
  transports: ["http", "sse"],
  universal: true,
  check({ exchange, response: { status } }) {
    const { origin } = exchange.request.headers;
    if (origin === undefined) return noSubject;
    if (status === 403) return pass;
    if (!isSuccess(status)) return refusedEarlier;
    if (!IMPOSSIBLE_ORIGIN.test(origin)) return undecided("the server may mean to trust that origin");
    return failStatus(status, {
      message: `The server served a request from ${quote(origin)}, an origin that cannot exist.`,
      expected: "a refusal",
      related: exchange.line,
    });
  },
});

const foreignOriginGets403 = defineRule({
  id: "foreign-origin-gets-403",
  clauses: ["http.origin-refused-with-403"],
  why: "With another status the client takes the refusal for a bad request or a lost session, and tries again.",
  fix: "Answer 403 when the Origin header is not trusted.",
  on: [httpResponse],
  transports: ["http"],
  check({ exchange, response: { status }, session }) {
    const { origin } = exchange.request.headers;
    if (origin === undefined || isSuccess(status) || !IMPOSSIBLE_ORIGIN.test(origin)) return noSubject;
    if (status === 403) return pass;
    if (comesFirst(status)) return refusedEarlier;
    // A test driver changes nothing but the origin. Before the handshake, the server may be an older one.
    const isSure = session.capture.evidence.live && !isInitialize(exchange);
    return failStatus(status, {
      message: `The server refused a request from ${quote(origin)} with status ${status}.`,
      expected: "status 403",
      related: exchange.line,
      doubt: isSure ? undefined : "it may have had another reason, or follow an older revision",
    });
  },
});

export const originRules: readonly Rule[] = [foreignOriginRefused, foreignOriginGets403];
