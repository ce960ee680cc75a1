#!/usr/bin/env node
// eslint-disable-next-line @typescript-eslint/no-require-imports -- load.js says why this is CommonJS
require("./load.js").loadCommand().main(process.argv.slice(2));
