// The map. Marks keep their size on the screen, whatever the zoom.
/* global RADIUS_PX, DEATH_SHAPE, Camera, Mark, byId, draw, drawLegend, valueAt, decodePath, isMover, isGone */
/* exported MapView */

/** What has gone, and a death, stay in sight for this long. */
const AFTERGLOW_S = 120;
/** Camps, groups and vehicles stay this far from the middle of a town, so that none covers it. */
const RIM_PX = { camp: 14, mover: 19 };
/** From further off, camps would only crowd their towns. */
const CAMPS_FROM_PIXELS_PER_M = 0.025;
/** A click this near a mark picks it. */
const REACH_PX = 14;
/** Spreads any number of things evenly around a circle. */
const GOLDEN_ANGLE = 2.39996;
/** Between towns whose places are unknown. */
const GRID_M = 1500;
/** How much a close-up shows at least. Groups at a base stand within metres of each other. */
const CLOSE_UP_M = { town: 1500, mover: 250 };

/** @param {number[]} one @param {number[]} other @returns {number} */
function distance(one, other) {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

/**
 * @param {number[]} point @param {number[]} centre @param {number} radius
 * @param {number} angle The way to go if the point is the centre itself.
 * @returns {number[]} The nearest point that is not inside the circle.
 */
function outside(point, centre, radius, angle) {
  const apart = distance(point, centre);
  if (apart >= radius) return point;
  const way = apart > 1 ? Math.atan2(point[1] - centre[1], point[0] - centre[0]) : angle;
  return [centre[0] + radius * Math.cos(way), centre[1] + radius * Math.sin(way)];
}

class MapView {
  /** @param {Match} match */
  constructor(match) {
    this.match = match;
    const svg = byId("map");
    svg.replaceChildren();
    this.camera = new Camera(svg);
    this.deaths = draw(svg, "path", { class: "death" });
    this.trail = draw(svg, "path", { class: "trail" });
    const [bases, camps, movers, towns, names, rings] = Array.from({ length: 6 }, () => draw(svg, "g"));
    this.moverLayer = movers;
    this.ringLayer = rings;
    this.scaleBar = draw(svg, "path", { class: "scale" });
    this.scaleText = draw(svg, "text", { id: "scale" });
    this.unplaced = match.towns.filter((town) => !town.pos);
    this.towns = match.towns.map((town) => {
      return { town, mark: new Mark(towns, "town", town.name), label: draw(names, "text", { class: "name" }, town.name) };
    });
    this.camps = match.camps.map((camp) => {
      return { camp, town: match.towns.find(({ name }) => name === camp.town), mark: new Mark(camps, "camp", camp.name) };
    });
    this.bases = Object.entries(match.bases).map(([side, track]) => {
      return { track, mark: new Mark(bases, "base", `The HQ of ${side}`).dress(side) };
    });
    this.paths = new Map(match.movers.map((mover) => [mover, decodePath(mover)]));
    /** @type {Map<Mover, Mark>} Those that are in sight. */
    this.movers = new Map();
    drawLegend(match);
    this.fit();
  }

  /** Towns whose places the log lacks stand in rows below the others. @param {Town} town @returns {Pos} */
  posOf(town) {
    if (town.pos) return town.pos;
    const at = this.unplaced.indexOf(town);
    const columns = Math.ceil(Math.sqrt(this.unplaced.length));
    return [(at % columns) * GRID_M, -(1 + Math.floor(at / columns)) * GRID_M];
  }

  /** @param {Subject} subject @param {number} time @returns {Pos | null} */
  placeOf(subject, time) {
    return isMover(subject) ? (valueAt(this.paths.get(subject) ?? [], time)?.pos ?? null) : this.posOf(subject);
  }

  /** @param {number} [coveredPx] */
  fit(coveredPx = 0) {
    const bases = this.bases.flatMap(({ track }) => track.flatMap(([, pos]) => (pos ? [pos] : [])));
    const places = [...this.match.towns.map((town) => this.posOf(town)), ...this.match.camps.map(({ pos }) => pos), ...bases];
    if (places.length === 0) places.push([0, 0], ...[...this.paths.values()].map((path) => path[0]?.[1].pos ?? [0, 0]));
    this.camera.frame(places, CLOSE_UP_M.town, coveredPx);
  }

  /** @param {Pos[]} places @param {Subject[]} subjects Those that are there. @param {number} coveredPx */
  closeUp(places, subjects, coveredPx) {
    this.camera.frame(places, subjects.some(isMover) ? CLOSE_UP_M.mover : CLOSE_UP_M.town, coveredPx);
  }

  /**
   * @param {number[]} point On the screen.
   * @returns {Subject[]} What a click there may mean, likeliest first. A click on a town always means the town.
   */
  subjectsNear(point) {
    /** @param {Mark} mark @returns {number} */
    const away = (mark) => (mark.point ? distance(mark.point, point) : Infinity);
    const towns = this.towns.map(({ town, mark }) => ({ subject: town, away: away(mark) }));
    const onTowns = towns.filter((it) => it.away <= RADIUS_PX.town + 2);
    const camps = this.camps.flatMap(({ town, mark }) => (town ? [{ subject: town, away: away(mark) }] : []));
    const movers = [...this.movers].map(([mover, mark]) => ({ subject: mover, away: away(mark) }));
    const near = onTowns.length > 0 ? onTowns : [...movers, ...towns, ...camps].filter((it) => it.away <= REACH_PX);
    return [...new Set(near.sort((a, b) => a.away - b.away).map((it) => it.subject))];
  }

  /** @param {number} time @param {Subject | undefined} picked @param {Subject[]} marked @param {Pos | null} spot */
  show(time, picked, marked, spot) {
    const { match, camera } = this;
    const isKnown = valueAt(match.known, time) ?? false;
    const isBlind = match.known.length > 0 && !isKnown;
    this.showTowns(time, isBlind);
    this.camps.forEach(({ camp, town, mark }, at) => {
      const [owner, bunker] = (isBlind ? null : valueAt(camp.state, time)) ?? [null, null];
      mark.dress(owner ?? "unknown", bunker === "dead" || bunker === "deleted" ? "gone" : "");
      const point = camera.onScreen(camp.pos);
      if (camera.pixelsPerM < CAMPS_FROM_PIXELS_PER_M) mark.move(null);
      else mark.move(town?.pos ? outside(point, camera.onScreen(town.pos), RIM_PX.camp, at * GOLDEN_ANGLE) : point);
    });
    for (const { track, mark } of this.bases) {
      const pos = isKnown && valueAt(track, time);
      mark.move(pos ? camera.onScreen(pos) : null);
    }
    this.showMovers(time, isKnown, picked);
    const deaths = match.deaths.filter(([at]) => at <= time && time - at < AFTERGLOW_S);
    this.deaths.setAttribute("d", deaths.map(([, pos]) => `M${camera.onScreen(pos).join(" ")}${DEATH_SHAPE}`).join(""));
    this.showRings(picked, marked, spot);
    this.showTrail(time, picked);
    this.showScale();
    this.showNote(isBlind);
  }

  /**
   * A name stands below its town or above it, and is left out where it would cover something.
   * @param {number} time @param {boolean} isBlind
   */
  showTowns(time, isBlind) {
    const taken = this.towns.map(({ town }) => [...this.camera.onScreen(this.posOf(town)), 7]);
    for (const { town, mark, label } of this.towns) {
      const [owner, basis] = (isBlind ? null : valueAt(town.owner, time)) ?? [null, null];
      const [x, y] = this.camera.onScreen(this.posOf(town));
      mark.dress(owner ?? "unknown", basis?.startsWith("if ") ? "assumed" : "").move([x, y]);
      const half = town.name.length * 3.2;
      const row = [y + 19, y - 21].find((it) => {
        return taken.every((other) => Math.abs(other[0] - x) > other[2] + half || Math.abs(other[1] - it) > 13);
      });
      if (row !== undefined) taken.push([x, row, half]);
      label.setAttribute("transform", row === undefined ? "scale(0)" : `translate(${x.toFixed(1)} ${(row + 4).toFixed(1)})`);
    }
  }

  /** What is picked stays in sight after it has gone. @param {number} time @param {boolean} isKnown @param {Subject} [picked] */
  showMovers(time, isKnown, picked) {
    const townPoints = this.towns.flatMap(({ mark }) => (mark.point ? [mark.point] : []));
    this.match.movers.forEach((mover, at) => {
      const isInSight = isKnown && time >= mover.from && (mover === picked || !isGone(mover, time - AFTERGLOW_S));
      const now = isInSight ? valueAt(this.paths.get(mover) ?? [], time) : undefined;
      let mark = this.movers.get(mover);
      if (!now?.pos) {
        mark?.node.remove();
        this.movers.delete(mover);
        return;
      }
      if (!mark) {
        mark = new Mark(this.moverLayer, mover.class ? "vehicle" : "group", mover.name);
        this.movers.set(mover, mark);
      }
      // A crew is where its vehicle is, and would hide it.
      const [x, y] = this.camera.onScreen(now.pos);
      let point = [x, mover.class ? y + 2 * RADIUS_PX.group : y];
      const town = townPoints.find((centre) => Math.abs(centre[0] - x) < RIM_PX.mover && distance(centre, point) < RIM_PX.mover);
      if (town) point = outside(point, town, RIM_PX.mover, at * GOLDEN_ANGLE);
      const state = isGone(mover, time) ? "gone" : now.men === 0 ? "empty" : "";
      mark.dress(mover.side ?? "none", state).move(point);
    });
  }

  /** @param {Subject | undefined} picked @param {Subject[]} marked @param {Pos | null} spot */
  showRings(picked, marked, spot) {
    this.ringLayer.replaceChildren();
    for (const subject of new Set(picked ? [...marked, picked] : marked)) {
      const mark = isMover(subject) ? this.movers.get(subject) : this.towns.find(({ town }) => town === subject)?.mark;
      if (!mark?.point) continue;
      const [cx, cy] = mark.point;
      const r = RADIUS_PX[mark.kind] + 9;
      if (isMover(subject) && mark.node.nextSibling) this.moverLayer.append(mark.node);
      draw(this.ringLayer, "circle", { class: "halo", cx, cy, r });
      draw(this.ringLayer, "circle", { class: marked.includes(subject) ? "ring marked" : "ring", cx, cy, r });
      if (isMover(subject)) draw(this.ringLayer, "text", { class: "tag", x: cx, y: cy - r - 4 }, subject.name);
    }
    if (!spot) return;
    const [cx, cy] = this.camera.onScreen(spot);
    draw(this.ringLayer, "circle", { class: "ring marked", cx, cy, r: 16 });
  }

  /** Where the picked one has been. @param {number} time @param {Subject | undefined} picked */
  showTrail(time, picked) {
    const path = picked && isMover(picked) ? (this.paths.get(picked) ?? []) : [];
    const points = path.flatMap(([at, { pos }]) => (pos && at <= time ? [this.camera.onScreen(pos).join(" ")] : []));
    this.trail.setAttribute("d", points.length > 1 ? `M${points.join("L")}` : "");
  }

  showScale() {
    const { pixelsPerM, size } = this.camera;
    const metres = 10 ** Math.floor(Math.log10(160 / pixelsPerM));
    const length = metres * pixelsPerM;
    const right = size[0] - 12;
    const bottom = size[1] - 10;
    const isTrue = this.unplaced.length < Math.max(1, this.towns.length);
    this.scaleBar.setAttribute("d", isTrue ? `M${right} ${bottom - 4}v4h${-length}v-4` : "");
    this.scaleText.setAttribute("transform", `translate(${right - length - 24} ${bottom + 1})`);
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
}
