// One match on the page: its clock, what is picked, and which finding is followed.
/* global PAGE, byId, clock, subjectNamed, writeAddress, MapView, Chart, Cards, Inspector */
/* exported Player */

const slider = /** @type {HTMLInputElement} */ (byId("time"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const ADDRESS_BURST = { writes: 20, ms: 10_000 };

class Player {
  /** @param {number} index Of the match. */
  constructor(index) {
    const match = PAGE.matches[index];
    this.index = index;
    this.match = match;
    document.title = byId("title").textContent = match.title;
    byId("summary").textContent = match.summary[0];
    this.findings = [...match.findings, ...PAGE.outside];
    this.cards = new Cards(this.findings, (at) => this.jumpTo(at), (at, name) => this.jumpTo(at, name));
    this.cards.addFigures(match.summary.slice(1));
    this.chart = new Chart(match);
    this.map = new MapView(match);
    this.inspector = new Inspector(match, this.map, (subject) => this.pick(subject), (time) => this.seek(time));
    /** @type {number | null} */
    this.followed = null;
    /** @type {Subject[]} Those of the followed finding. */
    this.marked = [];
    /** @type {Pos | null} Its place, if it has no subject on the map. */
    this.spot = null;
    /** @type {Subject[]} What was under the last click. */
    this.neighbours = [];
    this.time = match.duration;
    this.frame = 0;
    this.addressTimer = 0;
    this.recentWrites = 0;
    slider.max = String(match.duration);
  }

  /** @param {URLSearchParams} address */
  restore(address) {
    const finding = Number(address.get("finding")) - 1;
    this.follow(this.findings[finding] ? finding : null);
    const time = Number(address.get("t") ?? NaN);
    if (Number.isFinite(time)) this.time = time;
    const picked = subjectNamed(this.match, address.get("pick") ?? "", this.time);
    if (picked || address.has("t")) this.pick(picked);
    this.seek(this.time);
    if (this.followed !== null) this.cards.scrollTo(this.followed);
  }

  /** A browser refuses too many changes of address, so after a burst only the last one is made, a little later. */
  remember() {
    clearTimeout(this.addressTimer);
    if (this.recentWrites < ADDRESS_BURST.writes) {
      this.recentWrites += 1;
      setTimeout(() => (this.recentWrites -= 1), ADDRESS_BURST.ms);
      this.writeAddress();
    } else {
      this.addressTimer = setTimeout(() => this.writeAddress(), ADDRESS_BURST.ms / ADDRESS_BURST.writes);
    }
  }

  writeAddress() {
    writeAddress({
      match: PAGE.matches.length > 1 ? this.index + 1 : "",
      t: Math.floor(this.time),
      pick: this.inspector.picked?.name ?? "",
      finding: this.followed === null ? "" : this.followed + 1,
    });
  }

  close() {
    this.pause();
    clearTimeout(this.addressTimer);
  }

  show() {
    this.map.show(this.time, this.inspector.picked, this.marked, this.spot);
    this.chart.show(this.time);
    this.inspector.show(this.time);
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.min(this.match.duration, Math.max(0, time));
    slider.value = String(Math.floor(this.time));
    slider.ariaValueText = byId("clock").textContent = clock(this.time);
    this.show();
    this.remember();
  }

  /** @param {Subject | undefined} subject */
  pick(subject) {
    if (!subject || !this.neighbours.includes(subject)) this.neighbours = [];
    this.inspector.open(subject, this.neighbours);
    const place = subject && this.map.placeOf(subject, this.time);
    if (place) this.map.camera.reveal(place, this.inspector.coveredPx);
    this.seek(this.time);
  }

  /** @param {number[]} point On the map. */
  pickAt(point) {
    this.neighbours = this.map.subjectsNear(point);
    this.pick(this.neighbours[0]);
  }

  /** Takes the clock and the map to a finding, and marks what it is about. @param {number | null} index */
  follow(index) {
    this.pause();
    this.followed = index;
    this.cards.mark(index);
    this.marked = [];
    this.spot = null;
    if (index === null) return;
    const { time, pos, subjects } = this.findings[index];
    this.time = time ?? this.time;
    this.marked = subjects.flatMap((name) => subjectNamed(this.match, name, this.time) ?? []);
    this.inspector.open(this.marked[0], []);
    const places = this.marked.map((subject) => this.map.placeOf(subject, this.time)).filter((place) => place !== null);
    // A stock log's places are made up, like the worlds that it implies.
    if (places.length === 0 && pos && this.match.known.length > 0) {
      this.spot = pos;
      places.push(pos);
    }
    if (places.length > 0) this.map.closeUp(places, this.marked, this.inspector.coveredPx);
    else this.map.fit();
  }

  /** The browser's Back undoes a jump. @param {number} index @param {string} [name] What to pick. */
  jumpTo(index, name) {
    this.pause();
    this.writeAddress();
    if (history.state?.isJump !== true) history.pushState({ isJump: true }, "");
    this.follow(index);
    if (name) this.pick(subjectNamed(this.match, name, this.time));
    this.seek(this.time);
    if (byId("followed").hasChildNodes()) byId("stage").scrollIntoView();
    else this.cards.scrollTo(index);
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

  /** @param {(camera: Camera) => void} change */
  look(change) {
    change(this.map.camera);
    this.show();
  }

  resize() {
    this.chart = new Chart(this.match);
    this.look((camera) => camera.resize());
  }
}
