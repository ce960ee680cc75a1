import { createHash } from "node:crypto";

/** Random choices that depend on the seed and the run's number alone, so that any run can be made again. */
export class Dice {
  #state: number;

  constructor(seed: number, run: number) {
    this.#state = createHash("sha256").update(`${seed} ${run}`).digest().readInt32LE() || 1;
  }

  /** A whole number from 0 to `limit - 1`, by xorshift. */
  below(limit: number): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return Math.floor(((this.#state >>> 0) / 2 ** 32) * limit);
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }
}
