// Writes pages with the program, and opens them in Chromium. Run the tests with .ci/pages.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true };
export const scratch = mkdtempSync(join(tmpdir(), "wasp-pages-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
let pages = 0;
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** @param {string[]} command @returns {string} The file that its `--html` wrote. */
export function writePage(command) {
  pages += 1;
  const file = join(scratch, `${pages}.html`);
  const run = spawnSync(process.env.WASP_REPLAY, [...command, "--html", file], { encoding: "utf8" });
  assert.ok([0, 1, 3].includes(run.status), run.stderr);
  return file;
}

/**
 * The test fails if the page logs anything, opens a dialog or asks for anything but itself.
 * @param {import("node:test").TestContext} context @param {string} file
 * @param {import("playwright-core").BrowserContextOptions} [device] @param {string} [hash] @returns {Promise<Page>}
 */
export async function open(context, file, device = {}, hash = "") {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...device });
  const url = pathToFileURL(file).href;
  const noise = [];
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(error.message));
  page.on("request", (request) => request.url().split("#")[0] !== url && noise.push(request.url()));
  page.on("dialog", (dialog) => noise.push(dialog.message()) && dialog.dismiss());
  context.after(async () => {
    await page.close();
    assert.deepEqual(noise, []);
  });
  page.setDefaultTimeout(20_000);
  await page.goto(url + hash);
  return page;
}

/** @param {import("playwright-core").Locator} locator @returns {Promise<boolean>} Whether no edge cuts any of it off. */
export function isInView(locator) {
  return locator.evaluate((element) => {
    return new Promise((resolve) => new IntersectionObserver(([seen]) => resolve(seen.intersectionRatio > 0.99)).observe(element));
  });
}
