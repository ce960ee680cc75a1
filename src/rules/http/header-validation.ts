/** A stateless server's duty to compare the standard headers with the body. */
import { defineRule, type Rule } from "../../engine/rule.js";
import { errorResponse, httpResponse, sentBy } from "../../engine/trigger.js";
import { fail, noSubject, pass, undecided, type Failure, type Verdict } from "../../engine/verdict.js";
import { asObject, type WireObject } from "../../json/value.js";
import type { HttpResponse, Message } from "../../session/subject.js";
import type { Exchange } from "../../session/types.js";
import {
  decodeHeaderValue,
  HEADER,
  isEncodedHeaderValue,
  isSuccess,
  MEDIA_TYPE,
  mediaTypeOf,
} from "../../spec/headers.js";
import { ERROR_CODE } from "../../spec/names.js";
import { LACKING } from "../../trace/evidence.js";
import { comesFirst, refusedEarlier, STATUS } from "./heads.js";
import { DEFECTS, headerFault, NAME, soleRequest, VERSION, type HeaderFault } from "./mirroring.js";

/** Faults that a server may find before it looks at the headers. */
const OTHER_GROUNDS = new Set<unknown>([ERROR_CODE.unsupportedProtocolVersion, ERROR_CODE.methodNotFound]);

function notRefused(
  { mirror, defect }: HeaderFault,
  { line }: Exchange,
  failure: Pick<Failure, "pointer" | "actual" | "doubt">,
): Verdict {
  const mayBeOlder = mirror === VERSION && defect === "missing";
  return fail({
    message: `The server gave ${failure.actual} to a request whose ${mirror.title} header ${DEFECTS[defect]}.`,
    expected: "status 400 with error -32020",
    related: line,
    about: mirror.title,
    doubt: mayBeOlder
      ? "a server that supports 2025-03-26 may take the request for one of that revision"
      : undefined,
    ...failure,
  });
}

function checkStatus(
  { exchange, response: { status, headers }, session }: HttpResponse,
  fault: HeaderFault,
): Verdict {
  if (isSuccess(status)) return notRefused(fault, exchange, { pointer: STATUS, actual: `status ${status}` });
  if (comesFirst(status)) return refusedEarlier;
  // A refusal in JSON is judged by its error.
  if (mediaTypeOf(headers["content-type"]) === MEDIA_TYPE.json) return noSubject;
  if (!session.capture.evidence.headers) return undecided(LACKING.headers);
  const doubt = "an intermediary may refuse without one";
  return notRefused(fault, exchange, {
    pointer: STATUS,
    actual: `status ${status} and no JSON-RPC error`,
    doubt,
  });
}

function checkError({ body }: Message, exchange: Exchange, fault: HeaderFault): Verdict {
  const status = exchange.response?.status;
  if (status === undefined || isSuccess(status)) return noSubject;
  const code = body?.code;
  if (code === ERROR_CODE.headerMismatch) return pass;
  if (typeof code !== "number") return undecided("malformed");
  if (comesFirst(status) || OTHER_GROUNDS.has(code) || !exchange.requests[0]?.valid) return refusedEarlier;
  return notRefused(fault, exchange, { pointer: "/error/code", actual: `error ${code}` });
}

const headerMismatchRefused = defineRule<HttpResponse | Message>({
  id: "header-mismatch-refused",
  clauses: ["http.mismatch-refused"],
  why: "A gateway that trusts the headers lets through one operation while the server performs another.",
  fix: "Compare MCP-Protocol-Version, Mcp-Method and Mcp-Name with the body first, and answer 400 with error -32020.",
  on: [httpResponse, sentBy("server", errorResponse())],
  transports: ["http"],
  check(subject) {
    const { exchange, session } = subject;
    const fault = exchange && headerFault(exchange);
    if (exchange === undefined || fault === undefined) return noSubject;
    if (fault.defect === "missing" && !session.capture.evidence.headers) return undecided(LACKING.headers);
    return subject.kind === "http-response"
      ? checkStatus(subject, fault)
      : checkError(subject, exchange, fault);
  },
});

/** Whether a HeaderMismatch could be about a header that mirrors a tool's argument. */
function mayHaveParamHeaders({ request }: Exchange, sent: WireObject): boolean {
  if (Object.keys(request.headers).some((name) => name.startsWith(HEADER.paramPrefix))) return true;
  return (
    sent.method === "tools/call" && Object.keys(asObject(asObject(sent.params)?.arguments) ?? {}).length > 0
  );
}

const encodedNameAccepted = defineRule<HttpResponse | Message>({
  id: "encoded-name-accepted",
  clauses: ["http.name-decoded"],
  why: "Tools, prompts and resources whose names are not plain ASCII cannot be used at all.",
  fix: "Decode an Mcp-Name of the form =?base64?…?= as UTF-8 before comparing it with the body.",
  on: [httpResponse, sentBy("server", errorResponse())],
  transports: ["http"],
  check(subject) {
    const { exchange } = subject;
    const header = exchange?.request.headers[HEADER.name];
    if (exchange === undefined || header === undefined || !isEncodedHeaderValue(header)) return noSubject;
    const request = soleRequest(exchange);
    if (request === undefined || NAME.source(request) !== decodeHeaderValue(header) || headerFault(exchange))
      return noSubject;
    if (subject.kind === "http-response") return isSuccess(subject.response.status) ? pass : noSubject;
    if (subject.body?.code !== ERROR_CODE.headerMismatch) return noSubject;
    if (mayHaveParamHeaders(exchange, request) || !exchange.requests[0]?.valid) return refusedEarlier;
    return fail({
      pointer: "/error/code",
      message:
        "The server reported a header mismatch, but the encoded Mcp-Name and the other headers match the body.",
      expected: "the request to be served",
      actual: "error -32020",
      related: exchange.line,
    });
  },
});

export const headerValidationRules: readonly Rule[] = [headerMismatchRefused, encodedNameAccepted];
