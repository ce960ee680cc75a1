#!/usr/bin/env node
// eslint-disable-next-line @typescript-eslint/no-require-imports -- load.js says why this is CommonJS
const { loadScript } = require("./load.js");

const words = process.argv.slice(2);
loadScript(words[0] === "check" ? "check" : "cli").main(words);
