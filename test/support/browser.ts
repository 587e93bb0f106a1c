import { spawnSync } from "node:child_process";
import { chromium } from "playwright-core";
import { hasProgram } from "./needs.js";

const PROGRAM = process.env.CAPWORD_BROWSER ?? "chromium";

export const hasBrowser = () => hasProgram(PROGRAM);

/** Opens a local file, and gives the page to `visit`. */
export async function inBrowser(path, visit) {
  const executablePath = spawnSync("which", [PROGRAM], { encoding: "utf8" }).stdout.trim();
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-background-networking", "--disable-quic"],
  });
  try {
    const page = await browser.newPage();
    await page.goto(`file://${path}`);
    return await visit(page);
  } finally {
    await browser.close();
  }
}
