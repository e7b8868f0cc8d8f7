// The list of findings.
/* global byId, make, makeLink, clock, counted */
/* exported Cards */

/** With more findings than this, each starts folded. */
const UNFOLDED_MAX = 2;

/** Where both answers are lines of telemetry, the fields that differ stand out. @param {Element} parent @param {Answer[]} answers */
function showAnswers(parent, answers) {
  const columns = make(parent, "div", "", "answers");
  /** @param {string} line @returns {string[]} */
  const fieldsOf = (line) => line.split(/(?=\|)/);
  answers.forEach(({ label, lines }, side) => {
    const column = make(columns, "div");
    make(column, "h4", label);
    const others = answers[1 - side].lines.flatMap(fieldsOf);
    for (const fields of lines.map(fieldsOf)) {
      const row = make(column, "p");
      for (const field of fields) {
        make(row, field.startsWith("|") && !others.includes(field) ? "mark" : "span", field);
        make(row, "wbr");
      }
    }
  });
}

/** @param {Element} parent @param {Fault} fault @param {boolean} isNamed */
function showFault(parent, fault, isNamed) {
  const facts = make(parent, "dl");
  /** @param {string} label @param {string} text @returns {HTMLElement} */
  const row = (label, text) => {
    make(facts, "dt", label);
    return make(facts, "dd", text);
  };
  if (isNamed) row("Fault", fault.name);
  row("Where", fault.place);
  row("In a match", fault.effect);
  const remedy = row("Remedy", fault.remedy);
  if (fault.exposes.length === 0) return;
  const caution = make(remedy, "details", "", "caution");
  make(caution, "summary", `Alone, that exposes ${fault.exposes.join(", ")}. Open for a safe order.`);
  const steps = make(caution, "ol");
  for (const step of fault.order) make(steps, "li", step);
}

class Cards {
  /**
   * @param {Finding[]} findings
   * @param {(index: number) => void} follow @param {(index: number, name: string) => void} pick
   */
  constructor(findings, follow, pick) {
    this.findings = findings;
    this.pick = pick;
    const list = byId("findings");
    list.replaceChildren();
    const bad = findings.filter(({ tone }) => tone === "bad").length;
    this.cards = findings.map((finding, index) => {
      const card = this.makeCard(list, index);
      card.open = bad <= UNFOLDED_MAX && finding.tone === "bad";
      if (finding.time !== null) {
        const button = make(card.querySelector("h3") ?? card, "button", `Go to ${clock(finding.time)}`);
        button.addEventListener("click", () => follow(index));
      }
      return card;
    });
    byId("tally").textContent = bad > 0 ? counted(bad, "finding") : "Findings";
    byId("tally").className = bad > 0 ? "bad" : "";
  }

  /** @param {Element} parent @param {number} index @returns {HTMLDetailsElement} */
  makeCard(parent, index) {
    const { tone, status, heading, lines, answers, faults, subjects } = this.findings[index];
    const card = make(parent, "details", "", `finding ${tone}`);
    const summary = make(card, "summary");
    const title = make(make(summary, "h3"), "span");
    make(title, "span", status, "status");
    title.append(" ");
    for (const part of heading.split(/(?<=\\)/)) title.append(part, document.createElement("wbr"));
    if (lines.length > 0) make(summary, "p", lines[0]);
    if (answers) showAnswers(card, answers);
    for (const fault of faults) showFault(card, fault, faults.length > 1);
    if (subjects.length > 0) {
      const names = make(card, "p", "About ", "names");
      for (const name of subjects) makeLink(names, name, () => this.pick(index, name));
    }
    for (const line of lines.slice(1)) make(card, "p", line, "aside");
    return card;
  }

  /** Lines such as "Health: a; b", below the findings. @param {string[]} lines */
  addFigures(lines) {
    for (const line of lines) {
      const [label, ...rest] = line.replace(/\.$/, "").split(": ");
      const figures = make(byId("findings"), "section", "", "figures");
      make(figures, "h3", label);
      for (const figure of rest.join(": ").split("; ")) make(figures, "p", figure);
    }
  }

  /**
   * A narrow page has the list far from the map, so it shows a copy of the card below the map.
   * @param {number | null} followed
   */
  mark(followed) {
    const copy = byId("followed");
    copy.replaceChildren();
    byId("back").hidden = followed === null;
    this.cards.forEach((card, index) => {
      if (card.hasAttribute("aria-current")) card.open = false;
      card.toggleAttribute("aria-current", false);
      if (index !== followed) return;
      card.setAttribute("aria-current", "true");
      card.open = true;
      if (getComputedStyle(copy).display !== "none") this.makeCard(copy, index).open = true;
    });
  }

  /** @param {number} index */
  scrollTo(index) {
    this.cards[index].scrollIntoView({ block: "nearest" });
  }
}
