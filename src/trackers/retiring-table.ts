import { BoundedMap } from "../json/bounded-map.js";
import type { Capture } from "../session/types.js";

export const MOST_LIVE = 20_000;
export const MOST_RETIRED = 2_000;

/**
 * Things that are under way, and the latest that have finished. Any long capture outlives the finished ones,
 * so dropping those only leaves later verdicts undecided; dropping a live one is a problem of the capture.
 */
export class RetiringTable<K, V> {
  readonly #live: BoundedMap<K, V>;
  readonly #retired = new BoundedMap<K, V>(MOST_RETIRED);

  /** `what` is a plural noun for the entries. */
  constructor(capture: Capture, what: string) {
    this.#live = new BoundedMap(MOST_LIVE, () => {
      const message = `More than ${MOST_LIVE} ${what} were unfinished at once, so the oldest were forgotten and later messages about them were not checked.`;
      capture.problem({ code: "table-full", message });
    });
  }

  /** Once true, a missing key no longer proves that it was never set. */
  get forgot(): boolean {
    return this.#live.overflowed || this.#retired.overflowed;
  }

  get(key: K): V | undefined {
    return this.#live.get(key) ?? this.#retired.get(key);
  }

  *entries(): Generator<[K, V]> {
    yield* this.#live.entries();
    yield* this.#retired.entries();
  }

  set(key: K, value: V): void {
    this.#retired.delete(key);
    this.#live.set(key, value);
  }

  retire(key: K): void {
    const value = this.#live.get(key);
    if (value === undefined) return;
    this.#live.delete(key);
    this.#retired.set(key, value);
  }

  delete(key: K): void {
    this.#live.delete(key);
    this.#retired.delete(key);
  }
}
