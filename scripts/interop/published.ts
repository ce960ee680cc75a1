/** The reference servers as published on npm, probed as a newcomer would. */
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { judge, PATIENCE, type Job } from "./jobs.js";
import { CACHE, fromRoot, run } from "./processes.js";

const HOME = join(CACHE, "published");
const EMPTY_FOLDER = join(HOME, "empty");

export async function installPublished(): Promise<void> {
  cpSync(fromRoot("scripts/interop/published"), HOME, { recursive: true });
  mkdirSync(EMPTY_FOLDER, { recursive: true });
  await run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: HOME });
}

function launch(name: string, ...args: string[]): string[] {
  return [
    "--",
    process.execPath,
    join(HOME, "node_modules/@modelcontextprotocol", name, "dist/index.js"),
    ...args,
  ];
}

function plainProbe(name: string, ...args: string[]): Job {
  return {
    name: `probe.${name}.stdio`,
    parties: { server: name },
    revisions: ["2025-11-25"],
    run: (output) => judge("probe", ...PATIENCE, "--output", output, ...launch(name, ...args)),
  };
}

// Name no other tool of this server: some dump the environment or fetch URLs, and call themselves read-only.
const resourceLinks: Job = {
  name: "probe.server-everything.resource-links",
  parties: { server: "server-everything" },
  revisions: ["2024-11-05"],
  async run(output) {
    const flags = ["--revision", "2024-11-05", "--tools", "get-resource-links", "--output", output];
    const reports = await judge("probe", ...PATIENCE, ...flags, ...launch("server-everything"));
    const errors = reports.flatMap(({ findings }) => findings).filter(({ severity }) => severity === "error");
    if (errors.some(({ actual }) => actual.includes("resource_link"))) return reports;
    throw new Error("No error reports the resource_link that is sent to a client of 2024-11-05.");
  },
};

export const PUBLISHED_JOBS: readonly Job[] = [
  plainProbe("server-everything"),
  plainProbe("server-memory"),
  plainProbe("server-filesystem", EMPTY_FOLDER),
  resourceLinks,
];
