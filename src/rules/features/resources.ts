import { defineRule } from "../../engine/rule.js";
import { errorResponse, notification, request, result } from "../../engine/trigger.js";
import { fail, noSubject, pass, undecided, type Verdict } from "../../engine/verdict.js";
import { quote } from "../../json/describe.js";
import { asString, isArray, member } from "../../json/value.js";
import { capabilitiesOf } from "../../session/capabilities.js";
import type { Message } from "../../session/subject.js";
import { ERROR_CODE } from "../../spec/names.js";
import { isSubscribed, resourceSubscriptionTracker } from "../../trackers/resource-subscriptions.js";
import { declares } from "../../trackers/server-features.js";
import { codeOf, expectRefusal, malformed } from "../lifecycle/refusal.js";
import { claimFaults, isBadText } from "./contract-faults.js";

const UPDATED = notification("notifications/resources/updated");

/** A character that RFC 3986 has no place for, or a percent sign that starts no escape. */
const OUTSIDE_URI = /[^\w\-.~:/?#[\]@!$&'()*+,;=%]|%(?![\da-f]{2})/iu;

function judgeListedUris(resources: readonly unknown[]): Verdict {
  for (const [index, resource] of resources.entries()) {
    const uri = asString(member(resource, "uri")) ?? "";
    const stray = OUTSIDE_URI.exec(uri)?.[0];
    if (stray === undefined) continue;
    return fail({
      message: `The server listed the resource ${quote(uri)}, whose ${quote(stray)} is not percent-encoded.`,
      expected: "a URI as RFC 3986 defines it",
      actual: quote(uri),
      pointer: `/result/resources/${index}/uri`,
      doubt: "most URL parsers encode such characters themselves",
    });
  }
  return resources.length > 0 ? pass : noSubject;
}

const resourceUriValid = defineRule({
  id: "resource-uri-valid",
  clauses: ["resources.uri-syntax"],
  why: "SDKs parse the URI. They reject the whole message, or send it back in a form that the server does not know.",
  fix: 'Use a URI with a scheme, as in "file:///notes/a%20b.txt", and percent-encode what RFC 3986 does not allow.',
  on: [
    result("resources/list", "resources/read"),
    request("resources/read", "resources/subscribe", "resources/unsubscribe"),
    UPDATED,
  ],
  check(message) {
    const reading = { message: "A resource is named by something that is not a URI." };
    const claimed = claimFaults(message, (fault) => (isBadText(fault, "uri") ? reading : undefined));
    if (claimed) return claimed;
    if (message.faults?.length !== 0) return malformed;
    // Lesser flaws are reported where the URI is introduced, and not each time that it is repeated.
    const resources = message.method === "resources/list" ? message.body?.resources : undefined;
    return isArray(resources) ? judgeListedUris(resources) : noSubject;
  },
});

const resourceBlobBase64 = defineRule({
  id: "resource-blob-base64",
  clauses: ["resources.binary-encoded"],
  why: "The client fails to decode the contents, or decodes them to the wrong bytes.",
  fix: "Encode the bytes as standard padded base64, with no data: prefix. Send text in text, not in blob.",
  irregularOnly: true,
  on: [result("resources/read")],
  check(message) {
    const contents = message.body?.contents;
    if (!isArray(contents) || !contents.some((item) => member(item, "blob") !== undefined)) return noSubject;
    const reading = { message: "The server sent resource contents whose blob is not base64." };
    const claimed = claimFaults(message, (fault) => (isBadText(fault, "blob") ? reading : undefined));
    return claimed ?? (message.faults?.length === 0 ? pass : malformed);
  },
});

const SAYS_MISSING = /not found|unknown resource|no such (?:resource|file)|(?:does not|doesn't) exist/i;

function judgeMissing(message: Message, wanted: number): Verdict {
  if (!message.request?.valid || !SAYS_MISSING.test(asString(message.body?.message) ?? "")) return noSubject;
  return expectRefusal(message, wanted, "a read of a missing resource", {
    doubt: "only the error's wording shows that the resource is missing",
  });
}

const missingResourceCode = defineRule({
  id: "missing-resource-code",
  clauses: ["resources.not-found-code"],
  // The official SDKs answer -32602, which the next revision went on to demand.
  atMost: "info",
  why: "By the code alone, the client cannot tell a missing resource from a bad request or a crash.",
  fix: "Answer -32002 when the resource does not exist.",
  on: [errorResponse("resources/read")],
  check: (message) => judgeMissing(message, ERROR_CODE.resourceNotFound),
});

const missingResourceInvalidParams = defineRule({
  id: "missing-resource-invalid-params",
  clauses: ["resources.not-found-invalid-params"],
  why: "By the code alone, the client cannot tell a missing resource from a crash.",
  fix: "Answer -32602 when the resource does not exist.",
  on: [errorResponse("resources/read")],
  check(message) {
    // The retired code has a rule of its own.
    if (codeOf(message) === ERROR_CODE.resourceNotFound) return noSubject;
    return judgeMissing(message, ERROR_CODE.invalidParams);
  },
});

const resourceContentsNotEmpty = defineRule({
  id: "resource-contents-not-empty",
  clauses: ["resources.not-found-not-empty"],
  atMost: "warning",
  why: "The client cannot tell an empty resource from one that does not exist.",
  fix: "Answer -32602 for a missing resource, and one item with empty text for an empty one.",
  on: [result("resources/read")],
  check({ body }) {
    if (!isArray(body?.contents)) return noSubject;
    if (body.contents.length > 0) return pass;
    return fail({
      message: "The server answered a read with no contents.",
      expected: "at least one item, or an error",
      actual: "an empty array",
      pointer: "/result/contents",
      doubt: "the resource may exist and be empty",
    });
  },
});

const resourceUpdateSubscribed = defineRule({
  id: "resource-update-subscribed",
  clauses: ["resources.update-subscribed"],
  why: "The client did not ask for the update, and it may reveal a resource that is meant for another client.",
  fix: "Keep subscriptions for each session, and notify only the sessions that hold one.",
  on: [UPDATED],
  uses: [resourceSubscriptionTracker],
  needs: ["order"],
  check(message) {
    const { session, body } = message;
    const capabilities = capabilitiesOf(message, "server");
    // An update without the capability has a finding already.
    if (capabilities && !declares(capabilities, "resources", "subscribe")) return noSubject;
    const uri = asString(body?.uri);
    if (uri === undefined) return malformed;
    const subscribed = isSubscribed(session, uri);
    if (subscribed) return pass;
    if (subscribed === undefined || !session.sawAll("client"))
      return undecided("a subscription may have gone unseen");
    return fail({
      message: `The server reported an update to ${quote(uri)}, which no subscription covers.`,
      expected: "a resource that the client is subscribed to",
      actual: quote(uri),
      pointer: "/params/uri",
      doubt: "it may have crossed an unsubscribe, or be part of a resource with an unrelated URI",
    });
  },
});

export const resourceRules = [
  resourceUriValid,
  resourceBlobBase64,
  missingResourceCode,
  missingResourceInvalidParams,
  resourceContentsNotEmpty,
  resourceUpdateSubscribed,
];
