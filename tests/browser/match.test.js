// The page of `replay --html`.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, isInView, open, scratch, writePage } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

const HOSTILE = "</script><img src=x onerror=alert(1)>";
const RECORDING = "tests/frozen/recording-v1.rpt";
const UID = "76561198000000001";

/** @param {string | object[]} log A log's text, or its events. @returns {string} The page's file. */
function pageOf(log) {
  const input = join(scratch, "log");
  writeFileSync(input, typeof log === "string" ? log : log.map((event) => JSON.stringify(event)).join("\n"));
  return writePage(["replay", input]);
}

/** @param {number} count @returns {object[]} */
function minutes(count) {
  return Array(count).fill({ wait: 60 });
}

// The collector deletes "wiped" at 3:00 and adopts "idlers" at 6:00. A script removes "patrol" at 4:00.
const MATCH = pageOf([
  { match: { title: "An adoption and a deletion" } },
  { error: { message: "Missing )", file: "Server\\start.sqf", line: 244 } },
  {
    world: {
      towns: [{ id: "Vybor", pos: [3000, 3000] }, { id: "Mogilevka", pos: [6000, 500] }],
      groups: [{ id: "idlers", vars: { wfbe_uid: UID } }, { id: "garrison" }, { id: "wiped" }, { id: "patrol" }, { id: "crew" }],
      units: [
        { id: "idler", group: "idlers", pos: [100, 700] },
        { id: "guard", group: "garrison", pos: [3000, 3000] },
        { id: "victim", group: "wiped", pos: [4500, 1800] },
        { id: "scout", group: "patrol", pos: [2000, 1500] },
        { id: "chief", group: "crew", pos: [3000, 100] },
        { id: "driver", group: "crew", in: "tank" },
      ],
      vehicles: [
        { id: "hq", kind: "Building", pos: [100, 100] },
        { id: "east-hq", kind: "Building", pos: [7000, 3500] },
        { id: "tank", kind: "Tank", pos: [600, 100] },
      ],
      sides: { west: { hq: "hq" }, east: { hq: "east-hq" } },
    },
  },
  ...minutes(2),
  { remove: "victim" },
  ...minutes(2),
  { remove: "scout" },
  { remove: "patrol" },
  ...minutes(8),
]);

/** @param {Page} page @param {string} text @returns {Locator} */
function finding(page, text) {
  return page.locator("#findings .finding").filter({ has: page.locator("h3", { hasText: text }) });
}

/** @param {Locator} locator @returns {Promise<number[]>} */
async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** @param {Page} page @param {Locator} marked @returns {Promise<boolean>} */
async function isRinged(page, marked) {
  const [x, y] = await middle(marked);
  const rings = await Promise.all((await page.locator(".ring.marked").all()).map(middle));
  return rings.some((ring) => Math.hypot(ring[0] - x, ring[1] - y) < 3) && isInView(marked);
}

/** @param {Page} page @param {string} kind @param {string} name @returns {Locator} */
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

test("a start-up script error leads to 0:00", async (context) => {
  const page = await open(context, MATCH);
  await finding(page, "start.sqf:244").getByRole("button", { name: "Go to 0:00" }).click();
  assert.equal(await page.textContent("#clock"), "0:00");
});

test("a group that has gone says why, or that something else removed it", async (context) => {
  const page = await open(context, MATCH);
  await slide(page, 240);
  await mark(page, "gone", "wiped").click();
  assert.match(await page.textContent("#state"), /gone by 3:00.*Deleted: it is empty and not persistent/);
  await mark(page, "gone", "patrol").click();
  assert.match(await page.textContent("#state"), /gone by 4:00Something else removed it/);
  assert.doesNotMatch(await page.textContent("#state"), /Kept/);
});

test("an adopted group keeps its history, and the flags that spare it are named", async (context) => {
  assert.ok(!readFileSync(MATCH, "utf8").includes(UID));
  const page = await open(context, MATCH);
  await mark(page, "group", "idlers").click();
  assert.equal(await page.textContent("#clock"), "12:00");
  assert.match(await page.textContent("#state"), /spared by wfbe_persistent and wfbe_aicom_founded/);
  const adoption = page.locator("#history .news");
  assert.match(await adoption.textContent(), /^6:00Adopted: it has been idle at its base/);
  await page.locator("#history").getByRole("link", { name: "2:00" }).click();
  assert.match(await page.textContent("#picked"), /Its last pass. Kept: it has not been idle for long enough.*wfbe_basegc_at = 1:00/);
});

test("Go to marks a finding's group or vehicle, with both answers, the place and the remedy in view", async (context) => {
  const page = await open(context, MATCH);
  const cases = [
    ["order-has-no-reader", mark(page, "group", "idlers"), /^does not give idlers a waypoint/, "server_groupsGC.sqf:155"],
    ["other-side-clears-hull-stamp", mark(page, "vehicle", "tank"), /^does not count tank as idle/, "server_groupsGC.sqf:214"],
  ];
  for (const [quirk, marked, answer, place] of cases) {
    const card = finding(page, quirk);
    await card.getByRole("button").click();
    assert.ok(await isRinged(page, marked), quirk);
    assert.deepEqual(await card.locator(".answers h4").allTextContents(), ["faithful", "fixed"]);
    assert.match(await card.locator(".answers p").first().textContent(), answer);
    for (const part of [card.locator(".answers"), card.getByText(place), card.locator("dd").last()]) {
      assert.ok(await isInView(part), quirk);
    }
  }
  assert.match(await page.textContent("[aria-current] .caution"), /exposes .*hull-pass-takes-hq/);
});

test("after a click on a button or a list, Space plays and the arrows step", async (context) => {
  const page = await open(context, MATCH);
  await page.selectOption("#speed", "10");
  const actions = [
    () => finding(page, "start.sqf").getByRole("button").click(),
    () => page.click("#zoom-in"),
    () => page.focus("#pick").then(() => page.selectOption("#pick", { label: "Vybor" })),
  ];
  for (const act of actions) {
    await act();
    const before = Number(await page.inputValue("#time"));
    await page.keyboard.press("ArrowRight");
    assert.equal(Number(await page.inputValue("#time")), before + 60);
    await act();
    await page.keyboard.press("Space");
    assert.equal(await page.textContent("#play"), "Pause");
    await page.keyboard.press("Space");
  }
  assert.match(await page.textContent("#state"), /^Vybor/);
});

test("a control that was reached with Tab keeps its keys", async (context) => {
  const page = await open(context, MATCH);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.deepEqual([await page.textContent("#clock"), await page.textContent("#play")], ["0:00", "Play"]);
});

test("a click on a town picks the town, and its garrison can be picked beside it", async (context) => {
  const page = await open(context, MATCH);
  await page.mouse.click(...(await middle(mark(page, "town", "Vybor"))));
  assert.match(await page.textContent("#state"), /^Vybor/);
  const garrison = mark(page, "group", "garrison");
  assert.ok((await garrison.boundingBox()).width >= 10);
  await garrison.click();
  assert.match(await page.textContent("#state"), /^garrison/);
  const [x, y] = await middle(mark(page, "group", "crew"));
  await page.mouse.click(x + 11, y);
  assert.match(await page.textContent("#state"), /^crew/);
});

test("a reload or a shared link shows the same time, pick and finding", async (context) => {
  const page = await open(context, MATCH);
  await finding(page, "order-has-no-reader").getByRole("button").click();
  await slide(page, 425);
  await page.selectOption("#pick", { label: "Mogilevka" });
  const shared = await open(context, MATCH, {}, new URL(page.url()).hash);
  await page.reload();
  for (const again of [page, shared]) {
    assert.equal(await again.textContent("#clock"), "7:05");
    assert.match(await again.textContent("#state"), /^Mogilevka/);
    assert.match(await again.textContent("[aria-current] h3"), /order-has-no-reader/);
  }
  const garbled = await open(context, MATCH, {}, "#match=9&t=soon&pick=nobody&finding=-1");
  assert.equal(await garbled.textContent("#clock"), "12:00");
});

test("a phone shows bad news first, zooms by a pinch, and has a way back from a jump", async (context) => {
  const page = await open(context, MATCH, PHONE);
  assert.ok(await isInView(finding(page, "start.sqf")));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

  const card = finding(page, "order-has-no-reader");
  await card.getByRole("button").tap();
  assert.ok(await isRinged(page, mark(page, "group", "idlers")));
  assert.ok(await isInView(page.locator("#followed .answers")));

  const apart = async () => (await middle(mark(page, "town", "Vybor")))[0] - (await middle(mark(page, "group", "idlers")))[0];
  const before = await apart();
  const [x, y] = await middle(page.locator("#map"));
  const screen = await page.context().newCDPSession(page);
  for (const [type, reach] of [["touchStart", 30], ["touchMove", 45], ["touchMove", 60], ["touchEnd", 0]]) {
    const touchPoints = reach === 0 ? [] : [{ x: x - reach, y: y - reach }, { x: x + reach, y: y + reach }];
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  assert.ok(Math.abs((await apart()) / before - 2) < 0.1);

  await page.tap("#back");
  await page.waitForFunction(() => document.getElementById("clock").textContent === "12:00");
  assert.ok(await isInView(card.getByRole("button")));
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
  const page = await open(context, pageOf(readFileSync("replays/example.rpt", "utf8")), PHONE);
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
  const moves = Array.from({ length: 360 }, (_, minute) => {
    return [...ids.map((id) => ({ set: { id: `man-${id}`, pos: pos(id, minute) } })), { wait: 60 }];
  });
  const file = pageOf([{ match: { simulated: true } }, { world: { groups, units } }, ...moves.flat()]);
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
