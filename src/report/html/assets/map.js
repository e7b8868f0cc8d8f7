// The map. Marks keep their size on the screen, whatever the zoom.
/* global SIDES, byId, draw, valueAt, decodePath, shape, icon */
/* exported MapView */

/** A deleted group and a death stay in sight for this long. */
const AFTERGLOW_S = 120;
const RADIUS_PX = { town: 8, camp: 3, base: 11, group: 3 };
const CAMP_RIM_PX = 13;
const LETTERS = { west: "W", east: "E", resistance: "R", unknown: "?" };
/** Between towns whose places are unknown. */
const GRID_M = 1500;
/** A finding is shown with about this much around it. */
const CLOSE_UP_M = 3000;

/** One thing on the map. It touches the document only when its look changes. */
class Mark {
  /** @param {Element} layer @param {keyof RADIUS_PX} kind @param {string} name */
  constructor(layer, kind, name) {
    this.kind = kind;
    this.node = draw(layer, "g", { class: kind });
    draw(this.node, "title", {}, name);
    this.body = draw(this.node, "path", { class: "mark" });
    this.sign = draw(this.node, "path", { class: "sign" });
    this.letter = kind === "town" || kind === "base" ? draw(this.node, "text", { class: "letter", y: kind === "base" ? -17 : 3.5 }) : null;
    this.look = "";
    this.place = "";
  }

  /** @param {string} side @param {string} [state] Struck through if "gone". @returns {Mark} */
  dress(side, state = "") {
    if (this.look === side + state) return this;
    this.look = side + state;
    const r = RADIUS_PX[this.kind];
    this.node.dataset.side = side;
    this.node.setAttribute("class", `${this.kind} ${state === "gone" && this.kind === "group" ? "empty" : state}`);
    this.body.setAttribute("d", shape(side, r));
    this.sign.setAttribute("d", state === "gone" ? "M-6 -6L6 6M-6 6L6 -6" : "");
    if (this.letter) this.letter.textContent = this.kind === "base" ? "HQ" : (Reflect.get(LETTERS, side) ?? "N");
    return this;
  }

  /** @param {number[] | null} point On the screen. Without one, the mark is hidden. */
  move(point) {
    const place = point ? `translate(${point[0].toFixed(1)} ${point[1].toFixed(1)})` : "none";
    if (place === this.place) return;
    this.place = place;
    this.node.style.display = point ? "" : "none";
    if (point) this.node.setAttribute("transform", place);
  }
}

class MapView {
  /** @param {Match} match @param {(subject: Subject) => void} pick */
  constructor(match, pick) {
    this.match = match;
    this.pick = pick;
    this.svg = byId("map");
    this.svg.replaceChildren();
    const [deaths, bases, towns, camps, groups, top] = Array.from({ length: 6 }, () => draw(this.svg, "g"));
    this.deaths = draw(deaths, "path", { class: "death" });
    this.groupLayer = groups;
    this.ring = draw(top, "circle", { class: "ring", r: 16, display: "none" });
    this.scaleBar = draw(top, "path", { class: "scale" });
    this.scaleText = draw(top, "text");
    this.unplaced = match.towns.filter((town) => !town.pos);
    this.towns = match.towns.map((town) => {
      const mark = new Mark(towns, "town", town.name);
      mark.node.addEventListener("click", () => pick(town));
      return { town, mark, label: draw(top, "text", { class: "name" }, town.name) };
    });
    this.camps = match.camps.map((camp) => {
      const mark = new Mark(camps, "camp", camp.name);
      const town = match.towns.find(({ name }) => name === camp.town);
      if (town) mark.node.addEventListener("click", () => pick(town));
      return { camp, town, mark };
    });
    this.bases = Object.entries(match.bases).map(([side, track]) => {
      return { track, mark: new Mark(bases, "base", `The HQ of ${side}`).dress(side) };
    });
    this.paths = new Map(match.groups.map((group) => [group, decodePath(group.path)]));
    /** @type {Map<Group, Mark>} Those that are in sight. */
    this.groups = new Map();
    this.centre = [0, 0];
    this.pixelsPerM = 1;
    this.size = [1, 1];
    this.drawLegend();
    this.fit();
  }

  /** Towns whose places the log lacks stand in rows below the others. @param {Town} town @returns {Pos} */
  posOf(town) {
    if (town.pos) return town.pos;
    const [at, columns] = [this.unplaced.indexOf(town), Math.ceil(Math.sqrt(this.unplaced.length))];
    return [(at % columns) * GRID_M, -(1 + Math.floor(at / columns)) * GRID_M];
  }

  /** @param {Subject} subject @param {number} time @returns {Pos | null} */
  placeOf(subject, time) {
    return "path" in subject ? (valueAt(this.paths.get(subject) ?? [], time)?.pos ?? null) : this.posOf(subject);
  }

  measure() {
    this.size = [this.svg.clientWidth, this.svg.clientHeight];
  }

  fit() {
    this.measure();
    const bases = this.bases.flatMap(({ track }) => track.flatMap(([, pos]) => (pos ? [pos] : [])));
    const places = [...this.match.towns.map((town) => this.posOf(town)), ...this.match.camps.map(({ pos }) => pos), ...bases];
    if (places.length === 0) places.push([0, 0], ...[...this.paths.values()].map((path) => path[0]?.[1].pos ?? [0, 0]));
    const spans = [0, 1].map((axis) => {
      const [least, most] = [Math.min, Math.max].map((pick) => places.reduce((it, pos) => pick(it, pos[axis]), places[0][axis]));
      this.centre[axis] = (least + most) / 2;
      return Math.max(most - least, CLOSE_UP_M / 2);
    });
    this.pixelsPerM = Math.max(1e-5, Math.min((this.size[0] - 80) / spans[0], (this.size[1] - 70) / spans[1]));
  }

  /** @param {Pos} pos */
  closeUp(pos) {
    this.centre = [pos[0], pos[1]];
    this.pixelsPerM = Math.max(this.pixelsPerM, Math.min(...this.size) / CLOSE_UP_M);
  }

  /** @param {number} factor @param {number[]} [point] What is at this point of the screen stays there. */
  zoom(factor, point = this.size.map((length) => length / 2)) {
    const [dx, dy] = [this.size[0] / 2 - point[0], this.size[1] / 2 - point[1]];
    this.pan(dx, dy);
    this.pixelsPerM = Math.min(10, Math.max(1e-5, this.pixelsPerM * factor));
    this.pan(-dx, -dy);
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.centre = [this.centre[0] - dx / this.pixelsPerM, this.centre[1] + dy / this.pixelsPerM];
  }

  /** @param {Pos} pos @returns {number[]} */
  onScreen([x, y]) {
    const { size, centre, pixelsPerM } = this;
    return [size[0] / 2 + (x - centre[0]) * pixelsPerM, size[1] / 2 - (y - centre[1]) * pixelsPerM];
  }

  /**
   * From afar a camp would hide its town, so it is moved out to the town's rim.
   * @param {Town | undefined} town @param {Pos} pos @returns {number[]}
   */
  beside(town, pos) {
    const [point, centre] = [this.onScreen(pos), this.onScreen(town?.pos ?? pos)];
    const distance = Math.hypot(point[0] - centre[0], point[1] - centre[1]);
    const stretch = distance > 0 ? Math.max(1, CAMP_RIM_PX / distance) : 1;
    return [0, 1].map((axis) => centre[axis] + (point[axis] - centre[axis]) * stretch);
  }

  /** @param {number} time @param {Pos | null} ringed */
  show(time, ringed) {
    const { match } = this;
    const isKnown = valueAt(match.known, time) ?? false;
    const isBlind = match.known.length > 0 && !isKnown;
    this.showTowns(time, isBlind);
    for (const { camp, town, mark } of this.camps) {
      const [owner, bunker] = (isBlind ? null : valueAt(camp.state, time)) ?? [null, null];
      mark.dress(owner ?? "unknown", bunker === "dead" || bunker === "deleted" ? "gone" : "");
      mark.move(this.beside(town, camp.pos));
    }
    for (const { track, mark } of this.bases) {
      const pos = isKnown && valueAt(track, time);
      mark.move(pos ? this.onScreen(pos) : null);
    }
    this.showGroups(time, isKnown);
    const deaths = match.deaths.filter(([at]) => at <= time && time - at < AFTERGLOW_S);
    this.deaths.setAttribute("d", deaths.map(([, pos]) => `M${this.onScreen(pos).join(" ")}m0 -5v10m-3 -7h6`).join(""));
    const [cx, cy] = this.onScreen(ringed ?? [0, 0]);
    for (const [name, value] of Object.entries({ cx, cy, display: ringed ? "inline" : "none" })) {
      this.ring.setAttribute(name, String(value));
    }
    this.showScale();
    this.showNote(isBlind);
  }

  /**
   * A name stands below its town or above it, and is left out where it would cover something.
   * @param {number} time @param {boolean} isBlind
   */
  showTowns(time, isBlind) {
    const taken = this.towns.map(({ town }) => [...this.onScreen(this.posOf(town)), 6]);
    for (const { town, mark, label } of this.towns) {
      const [owner, basis] = (isBlind ? null : valueAt(town.owner, time)) ?? [null, null];
      const [x, y] = this.onScreen(this.posOf(town));
      mark.dress(owner ?? "unknown", basis?.startsWith("if ") ? "assumed" : "").move([x, y]);
      const half = town.name.length * 3.2;
      const row = [y + 19, y - 21].find((it) => {
        return taken.every((other) => Math.abs(other[0] - x) > other[2] + half || Math.abs(other[1] - it) > 12);
      });
      if (row !== undefined) taken.push([x, row, half]);
      label.setAttribute("transform", row === undefined ? "scale(0)" : `translate(${x.toFixed(1)} ${(row + 4).toFixed(1)})`);
    }
  }

  /** @param {number} time @param {boolean} isKnown */
  showGroups(time, isKnown) {
    for (const [group, path] of this.paths) {
      const isInSight = isKnown && time >= group.from && time < (group.until ?? Infinity) + AFTERGLOW_S;
      const now = isInSight ? valueAt(path, time) : undefined;
      let mark = this.groups.get(group);
      if (!now?.pos) {
        mark?.node.remove();
        this.groups.delete(group);
        continue;
      }
      if (!mark) {
        mark = new Mark(this.groupLayer, "group", group.name);
        mark.node.addEventListener("click", () => this.pick(group));
        this.groups.set(group, mark);
      }
      const state = time >= (group.until ?? Infinity) ? "gone" : now.men === 0 ? "empty" : "";
      mark.dress(group.side, state).move(this.onScreen(now.pos));
    }
  }

  showScale() {
    const metres = 10 ** Math.floor(Math.log10(160 / this.pixelsPerM));
    const [length, y] = [metres * this.pixelsPerM, this.size[1] - 10];
    const isTrue = this.unplaced.length < Math.max(1, this.towns.length);
    this.scaleBar.setAttribute("d", isTrue ? `M12 ${y - 4}v4h${length}v-4` : "");
    this.scaleText.setAttribute("transform", `translate(${length + 36} ${y + 1})`);
    this.scaleText.textContent = !isTrue ? "" : metres < 1000 ? `${metres} m` : `${metres / 1000} km`;
  }

  /** @param {boolean} isBlind */
  showNote(isBlind) {
    const notes = [
      isBlind && "The state is unknown at this time.",
      this.match.known.length === 0 && "A stock log holds no groups, bases or camp owners. The recorder adds them.",
      this.towns.length === 0 && "No town is known: --mission gives the map.",
      this.unplaced.length > 0 && "Towns in rows have no known place: --mission gives it.",
    ].filter(Boolean);
    Object.assign(byId("map-note"), { textContent: notes.join(" "), hidden: notes.length === 0 });
  }

  drawLegend() {
    const legend = byId("legend");
    legend.replaceChildren();
    for (const side of [...SIDES, "unknown"]) new Mark(icon(legend, side), "town", side).dress(side);
    if (this.match.towns.some(({ owner }) => owner.some(([, [, basis]]) => basis?.startsWith("if ")))) {
      new Mark(icon(legend, "assumed"), "town", "assumed").dress("resistance", "assumed");
    }
    if (this.camps.length > 0) new Mark(icon(legend, "camp"), "camp", "camp").dress(this.paths.size > 0 ? "west" : "unknown");
    if (this.match.known.length === 0) return;
    new Mark(icon(legend, "bunker down"), "camp", "camp").dress("west", "gone");
    for (const [label, state] of [["group", ""], ["empty", "empty"], ["deleted", "gone"]]) {
      new Mark(icon(legend, label), "group", label).dress("west", state);
    }
    if (this.match.deaths.length > 0) draw(icon(legend, "death"), "path", { class: "death", d: "M0 -5v10m-3 -7h6" });
  }
}
