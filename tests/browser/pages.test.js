// Opens the pages of `replay --html` in Chromium. Run it with .ci/pages.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("node:test").TestContext} Context */

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const RECORDING = "tests/frozen/recording-v1.rpt";
const scratch = mkdtempSync(join(tmpdir(), "wasp-pages-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** @param {string | object[]} log A log's text, or its events. @returns {string} The page's file. */
function pageOf(log) {
  const [input, output] = [join(scratch, "log"), join(scratch, "page.html")];
  writeFileSync(input, typeof log === "string" ? log : log.map((event) => JSON.stringify(event)).join("\n"));
  rmSync(output, { force: true });
  const run = spawnSync(process.env.WASP_REPLAY, ["replay", input, "--html", output], { encoding: "utf8" });
  assert.ok([0, 1, 3].includes(run.status), run.stderr);
  return output;
}

/**
 * The test fails if the page logs anything, opens a dialog or asks for anything but itself.
 * @param {Context} context @param {string} file @param {number} [width] @returns {Promise<Page>}
 */
async function open(context, file, width = 1366) {
  const [page, url, noise] = [await browser.newPage({ viewport: { width, height: 768 } }), pathToFileURL(file).href, []];
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(error.message));
  page.on("request", (request) => request.url() !== url && noise.push(request.url()));
  page.on("dialog", (dialog) => noise.push(dialog.message()) && dialog.dismiss());
  context.after(async () => {
    await page.close();
    assert.deepEqual(noise, []);
  });
  page.setDefaultTimeout(20_000);
  await page.goto(url);
  return page;
}

/** @param {Page} page @param {string} kind @param {string} name @returns {import("playwright-core").Locator} */
function mark(page, kind, name) {
  return page.locator(`#map .${kind}`).filter({ has: page.locator("title", { hasText: new RegExp(`^${name}$`) }) });
}

/** @param {Page} page @param {number} seconds */
async function slide(page, seconds) {
  await page.locator("#time").fill(String(seconds));
}

test("the slider, the keys and Play move through the match", async (context) => {
  const page = await open(context, pageOf(readFileSync("replays/simulated/seed-1.jsonl", "utf8")));
  const owner = () => mark(page, "town", "Alder").getAttribute("data-side");
  assert.match(await page.title(), /simulated/);
  assert.equal(await owner(), "west");
  await slide(page, 0);
  assert.equal(await owner(), "resistance");
  for (const [key, time] of [["ArrowRight", "1:00"], ["Shift+ArrowLeft", "0:55"], ["PageUp", "10:55"], ["End", "30:00"]]) {
    await page.keyboard.press(key);
    assert.equal(await page.textContent("#clock"), time);
  }
  assert.match(await page.textContent("#counts"), /west: 7 groups.*east: 9 groups/);
  await page.keyboard.press("Home");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.getElementById("clock").textContent !== "0:00");
});

test("a finding leads to its moment and place, and a group tells why it was adopted", async (context) => {
  const world = {
    towns: [{ id: "Far", pos: [9000, 9000] }],
    groups: [{ id: "idlers", vars: { wfbe_uid: "76561198000000001" } }],
    units: [{ id: "man", group: "idlers", pos: [700, 100] }],
    vehicles: [{ id: "hq", kind: "Building", pos: [100, 100] }],
    sides: { west: { hq: "hq" } },
  };
  const file = pageOf([{ world }, ...Array(8).fill({ wait: 60 })]);
  assert.ok(!readFileSync(file, "utf8").includes("76561198000000001"));
  const page = await open(context, file);
  await slide(page, 120);
  await mark(page, "group", "idlers").click();
  assert.match(await page.textContent("#picked"), /Kept: it has not been idle for long enough.*wfbe_basegc_at = 1:00/);

  const finding = page.locator(".finding", { hasText: "order-has-no-reader" });
  assert.deepEqual(await finding.locator(".answers h4").allTextContents(), ["faithful", "fixed"]);
  await finding.getByRole("button").click();
  assert.equal(await page.textContent("#clock"), "6:00");
  assert.match(await page.textContent("#picked"), /Adopted: it has been idle at its base/);
  const boxes = await Promise.all([page.locator("#map"), page.locator(".ring"), mark(page, "group", "idlers")].map((it) => it.boundingBox()));
  const [middle, ...others] = boxes.map(({ x, y, width, height }) => [x + width / 2, y + height / 2]);
  for (const [x, y] of others) assert.ok(Math.hypot(x - middle[0], y - middle[1]) < 3);
});

test("a town's name stays text", async (context) => {
  const scenario = [
    { match: { title: HOSTILE } },
    { world: { towns: [{ id: "town", name: HOSTILE }] } },
    { ask: { fn: "GetTotalCamps", args: { ref: "town" } } },
  ];
  const stock = `"## Island Name: [${HOSTILE}]"\n"WASPSTAT|v1|1|CAPTURE|${HOSTILE}|2|0|t=5"\n`;
  for (const log of [scenario, stock]) {
    const page = await open(context, pageOf(log));
    await page.locator("#map .town").click();
    assert.equal(await page.textContent("#map .name"), HOSTILE);
    assert.ok((await page.textContent("#picked")).startsWith(HOSTILE));
    assert.equal(await page.locator("img").count(), 0);
  }
});

test("after a gap in a recording, everything looks unknown until the next full state", async (context) => {
  const lines = readFileSync(RECORDING, "utf8").split("\n");
  const page = await open(context, pageOf(lines.filter((line) => !line.includes("['before',180,")).join("\n")));
  const seen = async (seconds) => {
    await slide(page, seconds);
    const [unknown, groups] = ["#map .town[data-side=unknown]", "#map .group"].map((it) => page.locator(it).count());
    return [await unknown, (await groups) > 0, await page.isVisible("#map-note")];
  };
  assert.deepEqual([await seen(100), await seen(400), await seen(620)], [[0, true, false], [9, false, true], [0, true, false]]);
});

test("a stock log fits a phone, and says what it lacks", async (context) => {
  const page = await open(context, pageOf(readFileSync("replays/example.rpt", "utf8")), 390);
  assert.match(await page.textContent("#map-note"), /stock log holds no groups/);
  assert.equal(await page.locator("#chart .trend").count(), 3);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("a log with no match lists its script errors", async (context) => {
  const page = await open(context, pageOf([{ error: { message: "Zero divisor", file: "a.sqf", line: 3 } }]));
  assert.match(await page.innerText("body"), /No WASP match[^]*a\.sqf:3/);
});

test("six hours of full sides, all on the move, make a page under 5 MB", async (context) => {
  const ids = Array.from({ length: 432 }, (_, number) => number);
  const groups = ids.map((id) => ({ id: `group-${id}`, side: ["west", "east", "resistance"][id % 3] }));
  const pos = (id, minute) => [(id * 7919 + minute * 1201) % 15000, (id * 104729 + minute * 2311) % 15000];
  const units = ids.map((id) => ({ id: `man-${id}`, group: `group-${id}`, pos: pos(id, 0) }));
  const minutes = Array.from({ length: 360 }, (_, minute) => {
    return [...ids.map((id) => ({ set: { id: `man-${id}`, pos: pos(id, minute) } })), { wait: 60 }];
  });
  const file = pageOf([{ match: { simulated: true } }, { world: { groups, units } }, ...minutes.flat()]);
  const { size } = statSync(file);
  assert.ok(size < 5e6, `${size} bytes`);
  const page = await open(context, file);
  const framesMs = await page.evaluate(async () => {
    const [slider, frames] = [document.getElementById("time"), []];
    for (let time = 0; time < 21600; time += 180) {
      const start = performance.now();
      slider.value = String(time);
      slider.dispatchEvent(new Event("input"));
      await new Promise(requestAnimationFrame);
      frames.push(performance.now() - start);
    }
    return frames.sort((a, b) => a - b);
  });
  assert.equal(await page.locator("#map .group").count(), 432);
  context.diagnostic(`${size} bytes; a step of the slider takes ${framesMs[60].toFixed(0)} ms at the median`);
});
