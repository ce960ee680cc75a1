import { defineRule } from "../../engine/rule.js";
import { close } from "../../engine/trigger.js";
import { fail, noSubject, pass, type Verdict } from "../../engine/verdict.js";
import { quote } from "../../json/describe.js";
import type { Close } from "../../session/subject.js";
import {
  hasAnswered,
  isLive,
  isPremature,
  NEVER_ANSWERED,
  owedRequests,
  vitals,
  vitalTrackers,
} from "./vitals.js";

const expected = "a server that runs until the client closes the connection";

export function isRefusedConnection({ event }: Close): boolean {
  return event.close?.includes("ECONNREFUSED") === true;
}

/** A stdio server may end the connection itself, so only a failure, or an exit in the midst of work, counts. */
function judgeExit(subject: Close): Verdict {
  const { session, event } = subject;
  const { exitCode = null, signal = null } = event;
  if (session.closedAt.client !== undefined || (exitCode === null && signal === null)) return noSubject;
  const [owed] = owedRequests(subject);
  if (exitCode === 0 && !owed) return noSubject;
  if (!hasAnswered(session)) return NEVER_ANSWERED;
  const open = [...session.openRequests("client")];
  const wasWronged = !session.sawAll("client") || open.some(({ valid }) => !valid);
  const ending = signal === null ? `exited with code ${exitCode}` : `was ended by ${signal}`;
  const { lastError } = vitals.of(session);
  const when = owed ? `before it answered ${quote(owed.method)}` : "while the client was still connected";
  return fail({
    message: `The server ${ending} ${when}${lastError === undefined ? "" : `, after it wrote ${quote(lastError, 200)}`}.`,
    expected,
    actual: `a process that ${ending}`,
    related: owed?.line,
    // Quoted values and numbers change with the input that caused the crash.
    about: lastError?.replace(/(["'`]).*\1|\d+/g, "_"),
    mild: open.some(isPremature) || (exitCode === 0 && wasWronged),
  });
}

export const serverStaysUp = defineRule({
  id: "server-stays-up",
  clauses: ["json-rpc.request-answered"],
  summary: "A server does not crash, or exit with a request unanswered.",
  why: "Every request in flight is lost with the process, and most hosts do not start it again.",
  fix: "Catch the failure where the message is read or handled, and answer with an error.",
  needs: ["live"],
  uses: vitalTrackers,
  on: [close],
  check(subject) {
    const { from, session, exchange } = subject;
    if (from === "client") return session.closedAt.server === undefined ? pass : noSubject;
    if (!isLive(subject)) return noSubject;
    if (!exchange) return judgeExit(subject);
    if (!isRefusedConnection(subject)) return noSubject;
    if (!hasAnswered(session)) return NEVER_ANSWERED;
    return fail({
      message: "The server stopped listening for connections.",
      expected,
      actual: "a refused connection",
      related: exchange.line,
    });
  },
});
