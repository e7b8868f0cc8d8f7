// The clock, the controls, and the start of the page.
/* global PAGE, byId, make, clock, MapView, Chart, Details, listFindings */

const slider = /** @type {HTMLInputElement} */ (byId("time"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const DRAG_PX = 4;

class Player {
  /** @param {Match} match */
  constructor(match) {
    this.match = match;
    document.title = byId("title").textContent = match.title;
    byId("summary").replaceChildren();
    for (const line of match.summary) make(byId("summary"), "p", line);
    listFindings([...match.findings, ...PAGE.outside], (finding) => this.follow(finding));
    this.chart = new Chart(match);
    this.map = new MapView(match, (subject) => this.pick(subject));
    this.details = new Details(match, this.map);
    /** @type {Pos | null} The place of the finding that was followed. */
    this.spot = null;
    this.time = 0;
    this.frame = 0;
    slider.max = String(match.duration);
    this.seek(match.duration);
  }

  show() {
    const { picked } = this.details;
    this.map.show(this.time, this.spot ?? (picked ? this.map.placeOf(picked, this.time) : null));
    this.chart.show(this.time);
    this.details.show(this.time);
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.min(this.match.duration, Math.max(0, time));
    slider.value = String(Math.floor(this.time));
    slider.ariaValueText = byId("clock").textContent = clock(this.time);
    this.show();
  }

  /** @param {Subject | undefined} subject */
  pick(subject) {
    this.details.picked = subject;
    this.spot = null;
    this.show();
  }

  /** @param {Finding} finding */
  follow({ time, pos, subject }) {
    this.pause();
    const picked = this.details.subjects.find(({ name }) => name === subject);
    this.details.picked = picked;
    this.spot = pos ?? (picked ? this.map.placeOf(picked, time ?? 0) : null);
    if (this.spot) this.map.closeUp(this.spot);
    else this.map.fit();
    this.seek(time ?? 0);
    byId("ground").scrollIntoView({ block: "nearest" });
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    byId("play").textContent = "Play";
  }

  playOrPause() {
    if (this.frame !== 0) return this.pause();
    if (this.time >= this.match.duration) this.time = 0;
    byId("play").textContent = "Pause";
    let last = performance.now();
    const step = () => {
      const now = performance.now();
      this.seek(this.time + ((now - last) / 1000) * Number(speed.value));
      last = now;
      if (this.time < this.match.duration) this.frame = requestAnimationFrame(step);
      else this.pause();
    };
    this.frame = requestAnimationFrame(step);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.altKey || event.metaKey || event.target instanceof HTMLSelectElement) return;
    const step = event.shiftKey ? 5 : 60;
    /** @type {Record<string, number>} */
    const steps = { ArrowLeft: -step, ArrowRight: step, PageDown: -600, PageUp: 600, Home: -Infinity, End: Infinity };
    if (event.key in steps) this.seek(this.time + steps[event.key]);
    else if (event.key === " " && !(event.target instanceof HTMLButtonElement)) this.playOrPause();
    else return;
    event.preventDefault();
  }

  /** @param {(map: MapView) => void} change */
  look(change) {
    change(this.map);
    this.show();
  }
}

/** @param {() => Player} player The one whose match is shown. */
function wireMap(player) {
  const map = byId("map");
  /** @param {MouseEvent} event @param {Element} element @returns {number[]} */
  const within = (event, element) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  byId("zoom-in").addEventListener("click", () => player().look((view) => view.zoom(1.6)));
  byId("zoom-out").addEventListener("click", () => player().look((view) => view.zoom(1 / 1.6)));
  byId("zoom-fit").addEventListener("click", () => player().look((view) => view.fit()));
  map.addEventListener("wheel", (event) => {
    event.preventDefault();
    player().look((view) => view.zoom(event.deltaY < 0 ? 1.25 : 0.8, within(event, map)));
  }, { passive: false });
  let held = [0, 0];
  map.addEventListener("pointerdown", (event) => (held = within(event, map)));
  map.addEventListener("pointermove", (event) => {
    const now = within(event, map);
    const [dx, dy] = [now[0] - held[0], now[1] - held[1]];
    if (event.buttons !== 1 || (Math.hypot(dx, dy) < DRAG_PX && !map.hasPointerCapture(event.pointerId))) return;
    // From here on it is a drag, whose end clicks no mark.
    map.setPointerCapture(event.pointerId);
    held = now;
    player().look((view) => view.pan(dx, dy));
  });
  const chart = byId("chart");
  chart.addEventListener("click", (event) => player().seek(player().chart.timeAt(within(event, chart)[0])));
}

function start() {
  const { matches } = PAGE;
  if (matches.length === 0) {
    for (const id of ["stage", "details", "chart"]) byId(id).toggleAttribute("hidden", true);
    listFindings(PAGE.outside, () => {});
    return;
  }
  const chooser = /** @type {HTMLSelectElement} */ (byId("match"));
  matches.forEach(({ title, duration }) => chooser.add(new Option(`${title}, to ${clock(duration)}`)));
  chooser.hidden = matches.length === 1;
  // Abandoned starts are normal, so the longest match comes up first.
  chooser.selectedIndex = matches.reduce((best, { duration }, at) => (duration >= matches[best].duration ? at : best), 0);
  let player = new Player(matches[chooser.selectedIndex]);
  chooser.addEventListener("change", () => {
    player.pause();
    player = new Player(matches[chooser.selectedIndex]);
  });
  slider.addEventListener("input", () => player.seek(Number(slider.value)));
  byId("play").addEventListener("click", () => player.playOrPause());
  byId("pick").addEventListener("change", () => player.pick(player.details.picked));
  document.addEventListener("keydown", (event) => player.press(event));
  new ResizeObserver(() => {
    player.chart = new Chart(player.match);
    player.look((view) => view.fit());
  }).observe(byId("ground"));
  wireMap(() => player);
}

start();
