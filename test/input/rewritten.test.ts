import { describe, expect, test } from "vitest";
import { corpusCases } from "../support/corpus.js";
import { compareFormats, eventsOf } from "./compare.js";

const SESSIONS = corpusCases()
  .filter(
    ({ revision, expected, options }) =>
      revision === expected.revisions.at(-1) && !Object.keys(options).length,
  )
  .map(({ name, text }) => ({ name, events: eventsOf(text) }))
  .filter(({ events }) => events);

describe("corpus sessions in other formats", () => {
  test("give no error that the transcript does not, and all that the format can prove", async () => {
    expect(SESSIONS.length).toBeGreaterThan(100);
    const differences = [];
    for (const { name, events } of SESSIONS) {
      differences.push(...(await compareFormats(events)).map((text) => `${name}: ${text}`));
    }
    expect(differences).toEqual([]);
  });
});
