/** Makes docs/images/explain.png. Run `npm run bundle` first. */
import { execFileSync } from "node:child_process";
import { launchChromium } from "../test/browser/chromium.js";

const args = ["bin/mcp-referee.js", "explain", "corpus/sessions/weather.jsonl", "--format", "html"];
const html = execFileSync(process.execPath, args, { encoding: "utf8" });
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 790 } });
  await page.setContent(html);
  await page.click('[data-step="L11"]');
  await page.screenshot({ path: "docs/images/explain.png" });
} finally {
  await browser.close();
}
