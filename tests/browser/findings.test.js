// The page of findings, as `check`, `audit`, `diff` and `hunt` write it.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, isInView, open, scratch, writePage } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

const TOY = "tests/mission";
const OUT = ["--out", join(scratch, "findings")];
const HUNT = writePage(["hunt", "--runs", "20000", "--seed", "3", "--canary", ...OUT]);

/** @param {string} name @param {string} old @param {string} edited @returns {string} The folder of a copy of the toy mission. */
function toyWith(name, old, edited) {
  const folder = join(scratch, name);
  cpSync(TOY, folder, { recursive: true });
  const script = join(folder, "Common/Functions/toll.sqf");
  writeFileSync(script, readFileSync(script, "utf8").replace(old, edited));
  return folder;
}

/** @param {Page} page @param {string} attribute @returns {Promise<string[]>} Its different values among the findings shown. */
async function shown(page, attribute) {
  const values = await page.locator(".finding:visible").evaluateAll((cards, name) => cards.map((it) => it.getAttribute(name)), attribute);
  return [...new Set(values)];
}

test("a hunt's page is short and folded, with failures first and no tick on a live fault", async (context) => {
  const page = await open(context, HUNT);
  assert.deepEqual(await shown(page, "data-severity"), ["error", "warning", "note"]);
  assert.ok((await page.evaluate(() => document.documentElement.scrollHeight / innerHeight)) < 7);
  const live = page.locator(".finding.warning", { hasText: "other-side-clears-hull-stamp: When" });
  assert.equal(await live.locator(".remedy").isVisible(), false);
  await live.locator(".message").click();
  assert.match(await live.locator(".remedy").innerText(), /Skip a vehicle.*exposes .*hull-pass-takes-hq/);
  await page.click("#unfold");
  assert.equal(await page.locator(".finding:not([open])").count(), 0);
  await page.click("#unfold");
  assert.equal(await page.locator(".finding[open]").count(), 0);
});

test("the search and the filters narrow the list, and the address keeps them", async (context) => {
  const page = await open(context, HUNT);
  const all = await page.locator(".finding").count();
  await page.selectOption("#severity", "error");
  assert.deepEqual(await shown(page, "data-severity"), ["error"]);
  await page.click("#clear");
  await page.selectOption("#code", "quirk");
  await page.locator(".place:visible", { hasText: "Common_ArrayShuffle.sqf" }).first().click();
  assert.equal(await page.textContent("#shown"), `1 of ${all}`);
  await page.reload();
  assert.match(await page.locator(".finding:visible").textContent(), /shuffle-upper-bound/);

  await page.click("#clear");
  await page.keyboard.press("/");
  await page.keyboard.type("RIFLEMEN no-such-word");
  assert.equal(await page.textContent("#shown"), `0 of ${all}`);
  await page.fill("#q", "RIFLEMEN aircraft");
  assert.match(await page.locator(".finding:visible").first().textContent(), /adopts-vehicle-crews/);
});

test("a link opens its finding, also on a phone", async (context) => {
  const page = await open(context, HUNT);
  const last = page.locator(".finding").last();
  await last.getByRole("link").click();
  const linked = await open(context, HUNT, PHONE, new URL(page.url()).hash);
  assert.equal(await linked.locator(".finding[open]").getAttribute("id"), await last.getAttribute("id"));
  assert.ok(await isInView(linked.locator(".finding[open] .status")));
  assert.equal(await linked.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("a diff's page has both versions side by side, and names every affected function", async (context) => {
  const callers = Array.from({ length: 40 }, (_, number) => `TOY_FNC_Caller${number}`);
  const missions = [toyWith("old", "", ""), toyWith("new", "/ 10", "/ 20")];
  for (const mission of missions) {
    const definitions = callers.map((name) => `${name} = {_this call TOY_FNC_Toll};\n`).join("");
    writeFileSync(join(mission, "Common/Functions/registers.sqf"), definitions);
  }
  const page = await open(context, writePage(["diff", ...missions, "--runs", "50", ...OUT]));
  await page.click("#unfold");
  assert.deepEqual(await page.locator(".finding").first().locator(".answers h4").allTextContents(), ["old", "new"]);
  const words = (await page.innerText("main")).split(/\W+/);
  assert.deepEqual(callers.filter((name) => !words.includes(name)), []);
});

test("an audit's page marks the failing word, and shows the mission's text as text", async (context) => {
  const mission = toyWith("faulty", "ceil (_metres / 10)", '["<img src=x onerror=alert(1)>", _metres / _tenth]');
  const page = await open(context, writePage(["audit", mission, "--runs", "300", ...OUT]));
  await page.selectOption("#file", "Common/Functions/toll.sqf");
  const card = page.locator(".finding:visible");
  assert.equal(await card.locator("mark").textContent(), "_tenth");
  assert.match(await card.locator("pre").textContent(), /<img src=x/);
  assert.match(await card.locator(".rerun").textContent(), /wasp-replay audit .* --rerun /);
  assert.equal(await page.locator("img").count(), 0);
});

test("check's page folds like findings, and the filter by file finds each of their places", async (context) => {
  const mission = toyWith("repeated", "ceil (_metres / 10)", "TOY_C_RAGNE");
  writeFileSync(join(mission, "Common/Functions/registers.sqf"), "TOY_FNC_Twice = {TOY_C_RAGNE * 2};\n1 call TOY_FNC_Twice;\n[player, player] call TOY_FNC_Toll;");
  const page = await open(context, writePage(["check", mission, "--no-boot"]));
  for (const file of ["Common/Functions/toll.sqf", "Common/Functions/registers.sqf"]) {
    await page.selectOption("#file", file);
    assert.match(await page.locator(".finding:visible", { hasText: "TOY_C_RAGNE" }).textContent(), /and 1 more/);
  }
});
