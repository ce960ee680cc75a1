import { writeFileSync } from "node:fs";
import { generatedPages } from "./reference.js";

for (const [path, text] of generatedPages()) writeFileSync(path, text);
