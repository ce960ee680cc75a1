/** Runs Vitest files one test at a time in this process. Only the collecting is ours; `expect` is Vitest's. */
import { format } from "node:util";
import { expect } from "vitest";
import type { sandbox } from "./sandbox.js";

type Body = (...args: unknown[]) => unknown;

export interface Test {
  readonly name: string;
  readonly body: Body;
}

function withEach(declare: (name: string, body: Body) => unknown) {
  const each = (rows: readonly unknown[]) => (name: string, body: Body) => {
    const shown = name.match(/%[sdijo]/g)?.length ?? 0;
    for (const row of rows) {
      const args = Array.isArray(row) ? row : [row];
      declare(format(name, ...args.slice(0, shown)), () => body(...args));
    }
  };
  return Object.assign(declare, { each });
}

/** Starts a fresh copy of the program. The result gives the tests of a file, always in the same order. */
export function startSuite(start: Awaited<ReturnType<typeof sandbox>>): (file: string) => readonly Test[] {
  const byFile = new Map<string, Test[]>();
  let collected: Test[] = [];
  const load = start({
    vitest: {
      expect,
      describe: withEach((_, body) => body()),
      test: withEach((name, body) => collected.push({ name, body })),
    },
  });
  return (file) => {
    if (!byFile.has(file)) {
      byFile.set(file, (collected = []));
      load(file);
    }
    return byFile.get(file) ?? [];
  };
}
