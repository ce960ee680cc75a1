/* eslint-disable @typescript-eslint/no-require-imports -- see the next lines */
// Loads dist/cli.cjs. This folder is CommonJS because only a script can start from V8's compiled code on
// Node 20, and because the loader of ES modules takes time to start.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const DIST = join(__dirname, "..", "dist");
const BUNDLE = join(DIST, "cli.cjs");
/** Compiled code is fit only for the kind of Node that made it. Any other compiles the bundle anew. */
const CODE_CACHE = join(DIST, `cli-${process.version}-${process.platform}-${process.arch}.cache`);

/** `saveCode` stores all that has been compiled by then. Only the build calls it. */
exports.loadCommand = function loadCommand() {
  const script = new Script(readFileSync(BUNDLE, "utf8"), {
    filename: BUNDLE,
    cachedData: existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined,
  });
  const { main } = script.runInThisContext()(require, BUNDLE);
  return { main, saveCode: () => writeFileSync(CODE_CACHE, script.createCachedData()) };
};
