// The least that any checker must do: split each file at newlines and parse the lines. Prints their count.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const input = process.argv[2];
const paths = statSync(input).isDirectory() ? readdirSync(input).map((name) => join(input, name)) : [input];
let lines = 0;
for (const path of paths) {
  let held = [];
  for await (const chunk of createReadStream(path)) {
    let start = 0;
    for (let end; (end = chunk.indexOf(0x0a, start)) !== -1; start = end + 1) {
      if (held.length === 0) {
        JSON.parse(chunk.toString("utf8", start, end));
      } else {
        JSON.parse(Buffer.concat([...held, chunk.subarray(start, end)]).toString());
        held = [];
      }
      lines++;
    }
    if (start < chunk.length) held.push(chunk.subarray(start));
  }
}
console.log(lines);
