"use strict";
// The page's data, and what the other scripts share. A user's text only ever becomes a text node.
/* exported PAGE, SIDES, byId, make, draw, valueAt, clock, decodePath, shape, icon */

/**
 * @template T
 * @typedef {[number, T][]} Track The changes of a value, with their times in seconds.
 */
/**
 * @typedef {number[]} Pos Metres east and north.
 * @typedef {{name: string, pos: Pos | null, owner: Track<[string | null, string | null]>}} Town
 * @typedef {{name: string, town: string, pos: Pos, state: Track<[string | null, string | null]>}} Camp
 * @typedef {{name: string, side: string, from: number, until: number | null, path: number[], flags: Track<number>,
 *   reason: Track<number>}} Group
 * @typedef {{label: string, lines: string[]}} Column
 * @typedef {{heading: string, status: string, tone: string, lines: string[], answers: Column[] | null,
 *   time: number | null, pos: Pos | null, subject: string | null}} Finding
 * @typedef {{title: string, summary: string[], duration: number, cap: number, findings: Finding[], towns: Town[],
 *   camps: Camp[], bases: Record<string, Track<Pos | null>>, groups: Group[], texts: string[], known: Track<boolean>,
 *   counts: Track<number[]>, acts: Track<number[]>, deaths: Track<Pos>}} Match
 * @typedef {Town | Group} Subject What can be picked.
 */

/** @type {{matches: Match[], outside: Finding[]}} */
const PAGE = JSON.parse(byId("data").textContent ?? "");
const SIDES = ["west", "east", "resistance"];
/** The grid of a group's path. */
const PATH_STEP_M = 10;

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @param {string} [text] @param {string} [className]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

/**
 * @param {Element} parent @param {string} tag @param {Record<string, string | number>} [attributes] @param {string} [text]
 * @returns {SVGElement}
 */
function draw(parent, tag, attributes = {}, text = "") {
  const drawn = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) drawn.setAttribute(name, String(value));
  drawn.textContent = text;
  return parent.appendChild(drawn);
}

/**
 * @template T
 * @param {Track<T>} track @param {number} time
 * @returns {T | undefined} Nothing before the track begins.
 */
function valueAt(track, time) {
  let [low, high] = [0, track.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (track[middle][0] <= time) low = middle + 1;
    else high = middle;
  }
  return track[low - 1]?.[1];
}

/** @param {number} time @returns {string} */
function clock(time) {
  const [hours, minutes, seconds] = [time / 3600, (time / 60) % 60, time % 60].map(Math.floor);
  const [mm, ss] = [minutes, seconds].map((part) => String(part).padStart(2, "0"));
  return hours > 0 ? `${hours}:${mm}:${ss}` : `${minutes}:${ss}`;
}

/**
 * @param {number[]} differences
 * @returns {Track<{pos: Pos | null, men: number}>} A group that never had members has no place.
 */
function decodePath(differences) {
  /** @type {Track<{pos: Pos | null, men: number}>} */
  const track = [];
  let [time, x, y, men, isPlaced] = [0, 0, 0, 0, false];
  for (let at = 0; at < differences.length; at += 4) {
    time += differences[at];
    x += differences[at + 1];
    y += differences[at + 2];
    men += differences[at + 3];
    isPlaced ||= men > 0;
    track.push([time, { pos: isPlaced ? [x * PATH_STEP_M, y * PATH_STEP_M] : null, men }]);
  }
  return track;
}

/**
 * Each side has a shape of its own, so that colour is never the only signal.
 * @param {string} side @param {number} r @returns {string}
 */
function shape(side, r) {
  const far = r * 1.3;
  if (side === "west") return `M${-r} ${-r}H${r}V${r}H${-r}Z`;
  if (side === "east") return `M0 ${-far}L${far} 0L0 ${far}L${-far} 0Z`;
  if (side === "resistance") return `M0 ${-r * 1.5}L${far} ${r * 0.9}H${-far}Z`;
  return `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;
}

/**
 * An entry of a legend.
 * @param {Element} parent @param {string} label @returns {SVGElement} Its picture, around the origin.
 */
function icon(parent, label) {
  const entry = make(parent, "span");
  const picture = draw(entry, "svg", { width: 22, height: 24, viewBox: "-11 -13 22 24", "aria-hidden": "true" });
  entry.append(label);
  return picture;
}
