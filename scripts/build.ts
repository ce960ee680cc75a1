/** Builds dist/: the command, the library and its subpath entries, in chunks that load on demand. */
import { existsSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { compileContracts } from "./compile-contracts.js";
import { writeNotices } from "./notices.js";

/** Loaded only by the commands that need them. All else is bundled, which halves the start-up time. */
const EXTERNAL = ["cross-spawn", "eventsource-parser", "fast-check", "stream-json", "stream-json/*"];

await compileContracts();
if (existsSync("dist")) {
  for (const name of readdirSync("dist")) if (name !== "types") rmSync(`dist/${name}`, { recursive: true });
}
const entries = {
  cli: "src/cli/main.ts",
  index: "src/index.ts",
  sdk: "src/testing/sdk.ts",
  vitest: "src/testing/vitest.ts",
};
const { metafile } = await build({
  entryPoints: Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path))),
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: EXTERNAL,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});
writeNotices(Object.keys(metafile.inputs), "dist/THIRD-PARTY-NOTICES.txt");
