// The match page's data, and how to read it.
/* global byId */
/* exported PAGE, SIDES, valueAt, clock, counted, decodePath, isMover, isGone, subjectNamed */

/**
 * @template T
 * @typedef {[number, T][]} Track The changes of a value, with their times in seconds.
 */
/**
 * @typedef {number[]} Pos Metres east and north.
 * @typedef {{name: string, pos: Pos | null, owner: Track<[string | null, string | null]>}} Town
 * @typedef {{name: string, town: string, pos: Pos, state: Track<[string | null, string | null]>}} Camp
 * @typedef {{name: string, class: string | null, side: string | null, from: number, end: [number, string] | null,
 *   path: number[], flags: Track<number>, decisions: Track<number>}} Mover A group, or a vehicle, which has a class.
 * @typedef {{act: string, reason: string, remarks: string[]}} Decision
 * @typedef {{label: string, lines: string[]}} Answer
 * @typedef {{name: string, place: string, effect: string, remedy: string, exposes: string[], order: string[]}} Fault
 * @typedef {{heading: string, status: string, tone: string, lines: string[], answers: Answer[] | null, faults: Fault[],
 *   time: number | null, pos: Pos | null, subjects: string[]}} Finding
 * @typedef {{title: string, summary: string[], duration: number, cap: number, findings: Finding[], towns: Town[],
 *   camps: Camp[], bases: Record<string, Track<Pos | null>>, movers: Mover[], flags: string[][], decisions: Decision[],
 *   known: Track<boolean>, counts: Track<number[]>, acts: Track<number[]>, deaths: Track<Pos>}} Match
 * @typedef {Town | Mover} Subject What can be picked.
 * @typedef {Track<{pos: Pos | null, men: number}>} Path
 */

/** @type {{matches: Match[], outside: Finding[]}} */
const PAGE = JSON.parse(byId("data").textContent ?? "");
const SIDES = ["west", "east", "resistance"];
/** The grid of a path. */
const PATH_STEP_M = 10;

/**
 * @template T
 * @param {Track<T>} track @param {number} time
 * @returns {T | undefined} Nothing before the track begins.
 */
function valueAt(track, time) {
  let low = 0;
  let high = track.length;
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

/** @param {number} count @param {string} noun @returns {string} */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Mover} mover @returns {Path} A group that never had members has no place. */
function decodePath({ path: differences, class: vehicleClass }) {
  /** @type {Path} */
  const path = [];
  const point = { time: 0, x: 0, y: 0, men: 0 };
  let isPlaced = vehicleClass !== null;
  for (let at = 0; at < differences.length; at += 4) {
    point.time += differences[at];
    point.x += differences[at + 1];
    point.y += differences[at + 2];
    point.men += differences[at + 3];
    isPlaced ||= point.men > 0;
    path.push([point.time, { pos: isPlaced ? [point.x * PATH_STEP_M, point.y * PATH_STEP_M] : null, men: point.men }]);
  }
  return path;
}

/** @param {Subject} subject @returns {subject is Mover} */
function isMover(subject) {
  return "path" in subject;
}

/** @param {Mover} mover @param {number} time @returns {boolean} */
function isGone(mover, time) {
  return mover.end !== null && time >= mover.end[0];
}

/**
 * A name can be used again after its first owner has gone, so the time decides.
 * @param {Match} match @param {string} name @param {number} time @returns {Subject | undefined}
 */
function subjectNamed(match, name, time) {
  const movers = match.movers.filter((mover) => mover.name === name);
  return movers.filter((mover) => mover.from <= time).at(-1) ?? movers[0] ?? match.towns.find((town) => town.name === name);
}
