import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compareFormats, eventsOf } from "../input/compare.js";
import { ROOT } from "../support/cli.js";

test.each(["core", "handshake", "stateless", "reported", "recorded"])(
  "the %s cases give the same errors in every format that can prove them",
  async (name) => {
    const folder = join(ROOT, "../shared/cases", name);
    const differences = [];
    let compared = 0;
    for (const file of readdirSync(folder).filter((file) => file.endsWith(".jsonl"))) {
      const events = eventsOf(readFileSync(join(folder, file), "utf8"));
      if (!events) continue;
      compared++;
      differences.push(...(await compareFormats(events)).map((text) => `${file}: ${text}`));
    }
    expect(compared).toBeGreaterThan(10);
    expect(differences).toEqual([]);
  },
);
