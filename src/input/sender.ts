/** Works out who sent a message, in captures that do not say. */
import { keyAt, type Key } from "../json/key.js";
import { asObject, type WireObject } from "../json/value.js";
import { peerOf, type Side } from "../spec/side.js";
import type { Launch } from "./launch.js";
import type { Launches } from "./launches.js";
import { answers, evidentSender } from "./methods.js";

/** Undefined for a request that either side may have sent: see `guessRequester`. */
export function inferSender(message: WireObject, launches: Launches): Side | undefined {
  const { method } = message;
  const id = keyAt(message, "id");
  if (typeof method !== "string") return responder(message, id, launches);
  const evident = evidentSender(message);
  if (evident) return evident;
  const { newest } = launches;
  if (id === undefined) return notifier(method, asObject(message.params), launches);
  if (newest.stage === "stateless") return "client";
  if (method.startsWith("tasks/") && newest.taskOwner === "client") return "client";
  return undefined;
}

/** Each side has its own ids, so a request is the server's if the client uses its id elsewhere. */
export function guessRequester(request: WireObject, launch: Launch, later: readonly WireObject[]): Side {
  const id = keyAt(request, "id");
  if (id === undefined) return "client";
  if (launch.pending.client.has(id) || (typeof id === "number" && id <= launch.highestId)) return "server";
  for (const message of later) {
    if (message.method === "initialize") break;
    if (message.method !== undefined && keyAt(message, "id") === id && evidentSender(message) === "client") {
      return "server";
    }
  }
  if (!launch.spoke.client) return launch.spoke.server ? "server" : "client";
  if (launch.expects("client", id)) return "client";
  return launch.expects("server", id) || (request.method !== "ping" && launch.taskOwner === "server")
    ? "server"
    : "client";
}

function responder(response: WireObject, id: Key | undefined, launches: Launches): Side {
  const evident = evidentSender(response);
  const asked = launches.awaiting("client", id);
  const serverAsked = id === undefined ? undefined : launches.awaiting("server", id)?.pending.server.get(id);
  if (serverAsked !== undefined) {
    // The server's request is the inner one, and is answered first.
    return asked && evident === "server" && !answers(response, serverAsked) ? "server" : "client";
  }
  const { newest } = launches;
  // Without a word from the server so far, this may be the client's half alone.
  if (!newest.spoke.server && newest.spoke.client && evident !== "server") {
    const wentOnUnanswered = newest.stage === "operating" && id !== newest.firstId && id !== undefined;
    if (evident === "client" || wentOnUnanswered) return "client";
  }
  return asked ? "server" : (evident ?? "server");
}

function notifier(method: string, params: WireObject | undefined, launches: Launches): Side {
  const { newest } = launches;
  const onlySide =
    newest.spoke.client === newest.spoke.server ? undefined : newest.spoke.client ? "client" : "server";
  if (method === "notifications/cancelled") {
    const id = keyAt(params, "requestId");
    if (launches.awaiting("client", id)) return "client";
    return launches.awaiting("server", id) ? "server" : (onlySide ?? "client");
  }
  if (method === "notifications/tasks/status") return peerOf(newest.taskOwner);
  const token = keyAt(params, "progressToken");
  const asker = token === undefined ? undefined : newest.tokens.get(token);
  if (asker) return peerOf(asker);
  return onlySide ?? (/initialized$/.test(method) ? "client" : "server");
}
