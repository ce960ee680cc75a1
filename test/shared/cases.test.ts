import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";

test.each(readdirSync(join(ROOT, "../shared/cases")))("every case in %s holds", (folder) => {
  const run = spawnSync(process.execPath, ["../shared/tools/score.mjs", `../shared/cases/${folder}`], {
    cwd: ROOT,
    encoding: "utf8",
  });
  expect(run.stdout).toMatch(/^(\d+) of \1 cases hold/);
  expect(run.status).toBe(0);
});
