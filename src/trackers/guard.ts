import type { Trigger } from "../engine/trigger.js";
import type { Message } from "../session/subject.js";

/** Narrows a trigger by a test that runs once for all the rules and trackers that share it. */
export function when(test: (message: Message) => boolean, trigger: Trigger<Message>): Trigger<Message> {
  return { ...trigger, when: test };
}
