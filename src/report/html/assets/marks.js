// The symbols of the map and of its legend.
/* global SIDES, byId, make */
/* exported RADIUS_PX, DEATH_SHAPE, Mark, draw, icon, drawLegend */

const RADIUS_PX = { town: 8, camp: 3, base: 12, group: 5, vehicle: 5 };
const LETTERS = { west: "W", east: "E", resistance: "R", unknown: "?" };
const DEATH_SHAPE = "m0 -5v10m-3 -7h6";
const VEHICLE_SHAPE = "M-4 -4H4a4 4 0 0 1 0 8H-4a4 4 0 0 1 0 -8Z";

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

/** One thing on the map. It touches the document only when its look changes. */
class Mark {
  /** @param {Element} layer @param {keyof RADIUS_PX} kind @param {string} name */
  constructor(layer, kind, name) {
    this.kind = kind;
    this.node = draw(layer, "g", { class: kind });
    draw(this.node, "title", {}, name);
    this.body = draw(this.node, "path", { class: "mark" });
    this.sign = draw(this.node, "path", { class: "sign" });
    if (kind === "base") draw(this.node, "text", { class: "letter", y: -19 }, "HQ");
    this.letter = kind === "town" ? draw(this.node, "text", { class: "letter", y: 3.5 }) : null;
    this.look = "";
    /** @type {number[] | null} On the screen. */
    this.point = null;
    this.transform = "";
  }

  /** @param {string} side @param {string} [state] Struck through if "gone". @returns {Mark} */
  dress(side, state = "") {
    if (this.look === side + state) return this;
    this.look = side + state;
    this.node.dataset.side = side;
    this.node.setAttribute("class", `${this.kind} ${state}`);
    this.body.setAttribute("d", this.kind === "vehicle" ? VEHICLE_SHAPE : shape(side, RADIUS_PX[this.kind]));
    this.sign.setAttribute("d", state === "gone" ? "M-7 -7L7 7M-7 7L7 -7" : "");
    if (this.letter) this.letter.textContent = Reflect.get(LETTERS, side) ?? "N";
    return this;
  }

  /** @param {number[] | null} point Without one, the mark is hidden. */
  move(point) {
    this.point = point;
    const transform = point ? `translate(${point[0].toFixed(1)} ${point[1].toFixed(1)})` : "none";
    if (transform === this.transform) return;
    this.transform = transform;
    this.node.style.display = point ? "" : "none";
    if (point) this.node.setAttribute("transform", transform);
  }
}

/**
 * An entry of a legend.
 * @param {Element} parent @param {string} label @returns {SVGElement} Its picture, around the origin.
 */
function icon(parent, label) {
  const entry = make(parent, "span");
  const picture = draw(entry, "svg", { width: 22, height: 22, viewBox: "-13 -14 26 26", "aria-hidden": "true" });
  make(entry, "span", label);
  return picture;
}

/** Only the symbols that this match can show. @param {Match} match */
function drawLegend(match) {
  const legend = byId("legend");
  legend.replaceChildren();
  /** @param {string} label @param {keyof RADIUS_PX} kind @param {string} side @param {string} [state] */
  const add = (label, kind, side, state) => new Mark(icon(legend, label), kind, label).dress(side, state);
  const hasWorlds = match.known.length > 0;
  for (const side of [...SIDES, "unknown"]) add(side, "town", side);
  if (match.towns.some(({ owner }) => owner.some(([, [, basis]]) => basis?.startsWith("if ")))) {
    add("assumed", "town", "resistance", "assumed");
  }
  if (match.camps.length > 0) add("camp", "camp", hasWorlds ? "west" : "unknown");
  if (!hasWorlds) return;
  if (match.camps.length > 0) add("bunker down", "camp", "west", "gone");
  add("group", "group", "west");
  add("vehicle", "vehicle", "west");
  add("empty", "group", "west", "empty");
  add("gone", "group", "west", "gone");
  if (match.deaths.length > 0) draw(icon(legend, "death"), "path", { class: "death", d: `M0 0${DEATH_SHAPE}` });
}
