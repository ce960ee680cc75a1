/* eslint-disable @typescript-eslint/no-require-imports -- see the next lines */
// Loads a script of dist/. This folder is CommonJS because only a script can start from V8's compiled code on
// Node 20, and because the loader of ES modules takes time to start.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const DIST = join(__dirname, "..", "dist");

/** `saveCode` stores all that has been compiled by then. Only the build calls it. */
exports.loadScript = function loadScript(name) {
  const filename = join(DIST, `${name}.cjs`);
  // Compiled code is fit only for the kind of Node that made it. Any other compiles the script anew.
  const cache = join(DIST, `${name}-${process.version}-${process.platform}-${process.arch}.cache`);
  const script = new Script(readFileSync(filename, "latin1"), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  const { main } = script.runInThisContext()(require, filename);
  return { main, saveCode: () => writeFileSync(cache, script.createCachedData()) };
};
