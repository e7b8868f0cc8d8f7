// Groups of each side against the cap, with a row for each of the collector's acts below.
/* global SIDES, byId, make, draw, valueAt, clock, icon */
/* exported Chart */

const ACTS = ["reaped", "adopted", "re-tasked", "vehicles"];
const MARGIN_PX = { left: 72, right: 12, top: 12, bottom: 16 };
const ACT_ROW_PX = 11;

class Chart {
  /** @param {Match} match */
  constructor(match) {
    this.match = match;
    this.svg = byId("chart");
    this.svg.replaceChildren();
    this.width = this.svg.clientWidth;
    this.height = this.svg.clientHeight - MARGIN_PX.bottom;
    /** The acts that this match has, each with its place in the data. */
    this.rows = [...ACTS.entries()].filter(([slot]) => match.acts.some(([, acts]) => acts[slot] > 0));
    this.floor = this.height - this.rows.length * ACT_ROW_PX - 4;
    // Far below the cap, the trends would lie flat on the floor.
    const peak = match.counts.reduce((most, [, groups]) => Math.max(most, ...groups), 0);
    this.top = [match.cap / 4, match.cap / 2].find((top) => peak <= top) ?? match.cap;
    this.drawAxes();
    this.drawTrends();
    this.drawActs();
    this.drawFindings();
    this.cursor = draw(this.svg, "path", { class: "cursor", d: `M0 0V${this.height}` });
    const legend = byId("counts");
    legend.replaceChildren();
    this.readings = SIDES.map((side) => {
      const picture = icon(legend, "");
      draw(picture, "path", { class: "trend", "data-side": side, d: "M-11 0H11" });
      return picture.nextElementSibling;
    });
    make(legend, "span", `cap: ${match.cap} a side`);
  }

  /** @param {number} time @returns {number} */
  x(time) {
    return MARGIN_PX.left + (time / Math.max(1, this.match.duration)) * (this.width - MARGIN_PX.left - MARGIN_PX.right);
  }

  /** @param {number} x @returns {number} */
  timeAt(x) {
    return ((x - MARGIN_PX.left) / (this.width - MARGIN_PX.left - MARGIN_PX.right)) * this.match.duration;
  }

  /** @param {number} groups @returns {number} */
  y(groups) {
    return this.floor - Math.min(1, groups / this.top) * (this.floor - MARGIN_PX.top);
  }

  /** @param {string} label @param {number} y @param {string} className */
  drawRule(label, y, className) {
    draw(this.svg, "path", { class: className, d: `M${MARGIN_PX.left} ${y}H${this.width - MARGIN_PX.right}` });
    draw(this.svg, "text", { x: MARGIN_PX.left - 6, y: y + 3, "text-anchor": "end" }, label);
  }

  drawAxes() {
    const { cap, duration, known } = this.match;
    known.forEach(([from, isKnown], at) => {
      const [x, end] = [this.x(from), this.x(known[at + 1]?.[0] ?? duration)];
      if (!isKnown) draw(this.svg, "rect", { class: "blind", x, width: Math.max(1, end - x), height: this.height });
    });
    if (this.top === cap) this.drawRule(`cap ${cap}`, this.y(cap), "rule cap");
    else this.drawRule(`${this.top} groups`, this.y(this.top), "rule");
    this.drawRule(String(this.top / 2), this.y(this.top / 2), "rule");
    this.drawRule("", this.y(0), "rule");
    const steps = [1, 5, 10, 30, 60, 120, 360, 1440, 10080].map((minutes) => minutes * 60);
    const step = steps.find((it) => this.x(it) - this.x(0) > 70) ?? Infinity;
    for (let time = 0; time <= duration && this.x(time) < this.width - 24; time += step) {
      draw(this.svg, "text", { x: this.x(time), y: this.height + 13, "text-anchor": "middle" }, clock(time));
    }
  }

  drawTrends() {
    const { counts, duration } = this.match;
    if (counts.length === 0) {
      draw(this.svg, "text", { x: MARGIN_PX.left + 8, y: this.y(this.top * 0.7) }, "? No pass of the collector is in the log.");
      return;
    }
    SIDES.forEach((side, slot) => {
      const steps = counts.map(([time, groups]) => `H${this.x(time).toFixed(1)}V${this.y(groups[slot]).toFixed(1)}`);
      const d = `M${this.x(counts[0][0])} ${this.y(counts[0][1][slot])}${steps.join("")}H${this.x(duration)}`;
      draw(this.svg, "path", { class: "trend", "data-side": side, d });
    });
  }

  drawActs() {
    this.rows.forEach(([slot, act], row) => {
      const y = this.floor + 4 + (row + 0.5) * ACT_ROW_PX;
      this.drawRule(act, y, "rule");
      const ticks = this.match.acts.filter(([, acts]) => acts[slot] > 0).map(([time, acts]) => {
        const half = Math.min(ACT_ROW_PX / 2, 1.5 + acts[slot]);
        return `M${this.x(time).toFixed(1)} ${y - half}v${2 * half}`;
      });
      draw(this.svg, "path", { class: "act", d: ticks.join("") });
    });
  }

  drawFindings() {
    for (const { time, tone, heading } of this.match.findings) {
      if (time === null || tone !== "bad") continue;
      draw(draw(this.svg, "path", { class: "alarm", d: `M${this.x(time).toFixed(1)} 9l-5 -9h10Z` }), "title", {}, heading);
    }
  }

  /** @param {number} time */
  show(time) {
    this.cursor.setAttribute("transform", `translate(${this.x(time)})`);
    const groups = valueAt(this.match.counts, time);
    this.readings.forEach((reading, slot) => {
      if (reading) reading.textContent = `${SIDES[slot]}: ${groups ? `${groups[slot]} groups` : "unknown"}`;
    });
  }
}
