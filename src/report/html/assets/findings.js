// The search and the filters of the page of findings. Its address keeps them.
/* global byId, readAddress, writeAddress */

/** @typedef {"severity" | "code" | "file"} Facet */
/** @typedef {{card: HTMLDetailsElement, text: string} & Record<Facet, string[]>} Entry */

/** @type {Facet[]} */
const FACETS = ["severity", "code", "file"];

/** @param {string} id @returns {HTMLInputElement | HTMLSelectElement} */
function field(id) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
}

/** The mission writes its paths with either slash. @param {string} text @returns {string} */
function searchable(text) {
  return text.toLowerCase().replaceAll("\\", "/");
}

/** @param {HTMLDetailsElement} card @returns {Entry} */
function entryOf(card) {
  const files = [...card.querySelectorAll(".place")].map((place) => place.getAttribute("data-file") ?? "");
  const { severity = "", code = "" } = card.dataset;
  return { card, text: searchable(card.textContent ?? ""), severity: [severity], code: [code], file: [...new Set(files)] };
}

class FindingList {
  constructor() {
    this.entries = [...byId("findings").querySelectorAll("details")].map(entryOf);
    for (const facet of FACETS) this.offerChoices(facet);
  }

  /** @param {Facet} facet */
  offerChoices(facet) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const value of this.entries.flatMap((entry) => entry[facet])) counts.set(value, (counts.get(value) ?? 0) + 1);
    // Severities are already worst first.
    const values = facet === "severity" ? [...counts.keys()] : [...counts.keys()].sort();
    for (const value of values) byId(facet).append(new Option(`${value} (${counts.get(value)})`, value));
  }

  /** @returns {HTMLDetailsElement[]} */
  get shown() {
    return this.entries.map(({ card }) => card).filter((card) => !card.hidden);
  }

  filter() {
    const words = searchable(field("q").value).split(/\s+/);
    const chosen = FACETS.filter((facet) => field(facet).value !== "");
    for (const entry of this.entries) {
      const hasWords = words.every((word) => entry.text.includes(word));
      entry.card.hidden = !hasWords || !chosen.every((facet) => entry[facet].includes(field(facet).value));
    }
    byId("shown").textContent = `${this.shown.length} of ${this.entries.length}`;
    byId("clear").hidden = chosen.length === 0 && field("q").value === "";
    this.labelUnfold();
  }

  /** @param {Record<string, string>} [values] Laid over the fields. */
  change(values = {}) {
    for (const [id, value] of Object.entries(values)) field(id).value = value;
    this.filter();
    writeAddress(Object.fromEntries(["q", ...FACETS].map((id) => [id, field(id).value])));
  }

  /** The address holds either the filters, or the anchor of one finding. */
  restore() {
    const address = readAddress();
    for (const id of ["q", ...FACETS]) field(id).value = address.get(id) ?? "";
    const linked = this.entries.find(({ card }) => `#${card.id}` === location.hash)?.card;
    if (linked) linked.open = true;
    this.filter();
    linked?.scrollIntoView();
  }

  toggleAll() {
    const opens = this.shown.some((card) => !card.open);
    for (const card of this.shown) card.open = opens;
    this.labelUnfold();
  }

  labelUnfold() {
    byId("unfold").textContent = this.shown.some((card) => !card.open) ? "Open all" : "Fold all";
  }
}

function startFindings() {
  const list = new FindingList();
  const filters = byId("filters");
  filters.hidden = list.entries.length === 0;
  filters.addEventListener("input", () => list.change());
  filters.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => list.change({ q: "", severity: "", code: "", file: "" }));
  byId("unfold").addEventListener("click", () => list.toggleAll());
  document.addEventListener("click", (event) => {
    const tag = event.target instanceof Element ? event.target.closest(".place, .code") : null;
    if (!tag) return;
    event.preventDefault();
    const file = tag.getAttribute("data-file");
    list.change(file ? { file } : { code: tag.textContent ?? "" });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === field("q")) return;
    event.preventDefault();
    field("q").focus();
  });
  window.addEventListener("hashchange", () => list.restore());
  list.restore();
}

startFindings();
