/** What is remembered of one task. */
import type { Key } from "../json/key.js";
import type { Feature, Question } from "./questions.js";
import { newTaskInputs, type TaskInputs } from "./task-inputs.js";

export interface TaskOrigin {
  /** The line of the result that handed the task out. */
  readonly line: number;
  readonly requestId: Key;
  readonly requestLine: number;
  readonly requestTime: string | undefined;
  readonly method: string;
  readonly progressToken: Key | undefined;
  readonly declared: readonly Feature[] | undefined;
  /** For a task that the client runs. */
  readonly question: Question | undefined;
}

/** The first sign that a task had ended. */
export interface TaskEnd {
  /** Undefined while the only sign is an answer to `tasks/result`. */
  readonly status: string | undefined;
  readonly line: number;
  readonly exchange: number | undefined;
}

export interface Task {
  readonly firstLine: number;
  /** Undefined when its creation is not in the session. */
  origin: TaskOrigin | undefined;
  end: TaskEnd | undefined;
  /** Milliseconds; null for no limit. */
  ttl: number | null | undefined;
  pollInterval: number | undefined;
  /** When the latest `tasks/get` was sent, unless something has since given cause to ask again. */
  polledAt: string | undefined;
  /** The requestor has used its id. */
  named: boolean;
  cancelAsked: boolean;
  sawProgress: boolean;
  /** A `tasks/get` has found it. */
  found: boolean;
  /** The line of the latest `tasks/list` result that held it. */
  listedAt: number | undefined;
  /** The line of the listing whose lack of it is already on record. */
  missedAt: number | undefined;
  readonly inputs: TaskInputs;
}

export function newTask(firstLine: number): Task {
  return {
    firstLine,
    origin: undefined,
    end: undefined,
    ttl: undefined,
    pollInterval: undefined,
    polledAt: undefined,
    named: false,
    cancelAsked: false,
    sawProgress: false,
    found: false,
    listedAt: undefined,
    missedAt: undefined,
    inputs: newTaskInputs(),
  };
}
