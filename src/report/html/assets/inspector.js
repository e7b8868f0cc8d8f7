// The details and the history of the town, group or vehicle that is picked.
/* global byId, make, makeLink, valueAt, clock, counted, isMover, isGone */
/* exported Inspector */

/** @typedef {{time: number, text: string, isNews: boolean}} Happening */

/** Why a group or vehicle went, if no pass of the collector deleted it. */
const ENDS = {
  "something-else": "Something else removed it: no pass of the collector did.",
  unknown: "What removed it is unknown: the log does not bear out the passes of that time.",
};
/** Of the things under one click. */
const NEIGHBOURS_MAX = 12;

/** @param {Decision} decision @returns {string} */
function inWords({ act, reason }) {
  return `${act}: ${reason}.`;
}

class Inspector {
  /**
   * @param {Match} match @param {MapView} map
   * @param {(subject: Subject) => void} pick @param {(time: number) => void} seek
   */
  constructor(match, map, pick, seek) {
    this.match = match;
    this.map = map;
    this.pick = pick;
    this.seek = seek;
    /** @type {Subject[]} A mark can hide another, and a list needs no mouse. */
    this.subjects = [...match.towns, ...match.movers];
    this.list = /** @type {HTMLSelectElement} */ (byId("pick"));
    this.list.replaceChildren(new Option(match.movers.length > 0 ? "Find a town or group" : "Find a town", "-1"));
    this.subjects.forEach((subject, at) => {
      const life = isMover(subject) ? ` (${subject.class ?? subject.side}, from ${clock(subject.from)})` : "";
      this.list.add(new Option(subject.name + life, String(at)));
    });
    /** @type {{time: number, row: HTMLElement}[]} */
    this.rows = [];
    this.open(undefined, []);
  }

  /** @returns {Subject | undefined} */
  get picked() {
    return this.subjects[Number(this.list.value)];
  }

  /** @returns {number} How much of the map's width the panel covers. */
  get coveredPx() {
    const panel = byId("details");
    return getComputedStyle(panel).position === "absolute" ? panel.offsetWidth + 2 * panel.offsetLeft : 0;
  }

  /** @param {Subject | undefined} subject @param {Subject[]} neighbours Those that the same click may have meant. */
  open(subject, neighbours) {
    this.list.value = String(subject ? this.subjects.indexOf(subject) : -1);
    byId("details").hidden = !subject;
    const others = neighbours.filter((other) => other !== subject).slice(0, NEIGHBOURS_MAX);
    byId("neighbours").replaceChildren(others.length > 0 ? "Also here " : "");
    for (const other of others) makeLink(byId("neighbours"), other.name, () => this.pick(other));

    const history = !subject ? [] : isMover(subject) ? this.historyOfMover(subject) : this.historyOfTown(subject);
    byId("history").replaceChildren();
    this.rows = history.map(({ time, text, isNews }) => {
      const row = make(byId("history"), "li", "", isNews ? "news" : "");
      makeLink(row, clock(time), () => this.seek(time));
      make(row, "span", text);
      return { time, row };
    });
  }

  /** @param {Town} town @returns {Happening[]} */
  historyOfTown(town) {
    const changes = town.owner.filter(([, [owner]], at) => at > 0 && owner !== town.owner[at - 1][1][0]);
    return changes.map(([time, [owner]]) => ({ time, text: `Goes to ${owner ?? "an unknown owner"}.`, isNews: true }));
  }

  /** @param {Mover} mover @returns {Happening[]} */
  historyOfMover(mover) {
    const history = [{ time: mover.from, text: "First seen.", isNews: false }];
    for (const [time, number] of mover.decisions) {
      const decision = this.match.decisions[number];
      const text = inWords(decision);
      if (text !== history.at(-1)?.text) history.push({ time, text, isNews: decision.act !== "Kept" });
    }
    if (mover.end && mover.end[1] in ENDS) history.push({ time: mover.end[0], text: Reflect.get(ENDS, mover.end[1]), isNews: true });
    return history;
  }

  /** @param {number} time */
  show(time) {
    const subject = this.picked;
    const panel = byId("state");
    panel.replaceChildren();
    byId("flags").replaceChildren();
    if (!subject) return;
    for (const { time: at, row } of this.rows) row.classList.toggle("later", at > time);
    if (this.match.known.length > 0 && !valueAt(this.match.known, time)) {
      make(panel, "h3", subject.name);
      make(panel, "p", "The state is unknown at this time.");
    } else if (isMover(subject)) {
      this.showMover(panel, subject, time);
    } else {
      this.showTown(panel, subject, time);
    }
  }

  /** @param {HTMLElement} panel @param {Town} town @param {number} time */
  showTown(panel, town, time) {
    const [owner, basis] = valueAt(town.owner, time) ?? [null, null];
    make(panel, "h3", `${town.name}: ${owner ?? "owner unknown"}`);
    if (basis) make(panel, "p", `(${basis})`, "aside");
    for (const camp of this.match.camps.filter((it) => it.town === town.name)) {
      const [holder, bunker] = valueAt(camp.state, time) ?? [null, null];
      make(panel, "p", `${camp.name}: ${holder ?? "owner unknown"}, bunker ${bunker ?? "unknown"}`);
    }
  }

  /** @param {HTMLElement} panel @param {Mover} mover @param {number} time */
  showMover(panel, mover, time) {
    make(panel, "h3", mover.name);
    const kind = `${mover.class ?? "Group"}${mover.side ? ` of ${mover.side}` : ""}`;
    const decision = this.match.decisions[valueAt(mover.decisions, time) ?? -1];
    if (time < mover.from) {
      make(panel, "p", `${kind}, first seen at ${clock(mover.from)}`, "aside");
    } else if (mover.end && isGone(mover, time)) {
      make(panel, "p", `${kind}, gone by ${clock(mover.end[0])}`, "aside");
      make(panel, "p", Reflect.get(ENDS, mover.end[1]) ?? inWords(decision));
    } else {
      const men = valueAt(this.map.paths.get(mover) ?? [], time)?.men ?? 0;
      make(panel, "p", `${kind}, ${mover.class ? `${men} aboard` : counted(men, "member")}`, "aside");
      make(panel, "p", decision ? `Its last pass. ${inWords(decision)}` : "No pass of the collector has seen it yet.");
      for (const remark of decision?.remarks ?? []) make(panel, "p", remark);
      for (const flag of this.match.flags[valueAt(mover.flags, time) ?? -1] ?? []) make(byId("flags"), "p", flag, "flag");
    }
  }
}
