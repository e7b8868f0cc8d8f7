// The list of findings, and the details of the town or group that is picked.
/* global byId, make, valueAt, clock */
/* exported listFindings, Details */

/** @param {Finding[]} findings @param {(finding: Finding) => void} follow */
function listFindings(findings, follow) {
  const list = byId("findings");
  list.replaceChildren();
  for (const finding of findings) {
    const section = make(list, "section", "", `finding ${finding.tone}`);
    if (finding.time !== null) {
      make(section, "button", `Go to ${clock(finding.time)}`).addEventListener("click", () => {
        list.querySelector("[aria-current]")?.removeAttribute("aria-current");
        section.setAttribute("aria-current", "true");
        follow(finding);
      });
    }
    const heading = make(section, "h3");
    make(heading, "span", finding.status, "status");
    heading.append(" ", finding.heading);
    for (const line of finding.lines) make(section, "p", line);
    if (!finding.answers) continue;
    const answers = make(section, "div", "", "answers");
    for (const { label, lines } of finding.answers) {
      const column = make(answers, "div");
      make(column, "h4", label);
      for (const line of lines) make(column, "p", line);
    }
  }
}

class Details {
  /** @param {Match} match @param {MapView} map */
  constructor(match, map) {
    this.match = match;
    this.map = map;
    /** @type {Subject[]} A mark can hide another, and a list needs no mouse. */
    this.subjects = [...match.towns, ...match.groups];
    this.list = /** @type {HTMLSelectElement} */ (byId("pick"));
    this.list.replaceChildren(new Option(`Pick a town${match.groups.length > 0 ? " or group" : ""}, here or on the map`, "-1"));
    this.subjects.forEach((subject, at) => {
      const life = "path" in subject ? ` (${subject.side}, from ${clock(subject.from)})` : "";
      this.list.add(new Option(subject.name + life, String(at)));
    });
  }

  /** @returns {Subject | undefined} */
  get picked() {
    return this.subjects[Number(this.list.value)];
  }

  /** @param {Subject | undefined} subject */
  set picked(subject) {
    this.list.value = String(subject ? this.subjects.indexOf(subject) : -1);
  }

  /** @param {number} time */
  show(time) {
    const [panel, subject] = [byId("picked"), this.picked];
    panel.replaceChildren();
    if (!subject) return;
    if (this.match.known.length > 0 && !valueAt(this.match.known, time)) make(panel, "p", "The state is unknown at this time.");
    else if ("path" in subject) this.showGroup(panel, subject, time);
    else this.showTown(panel, subject, time);
  }

  /** @param {HTMLElement} panel @param {Town} town @param {number} time */
  showTown(panel, town, time) {
    const [owner, basis] = valueAt(town.owner, time) ?? [null, null];
    make(panel, "h3", `${town.name}: ${owner ?? "owner unknown"}${basis ? ` (${basis})` : ""}`);
    for (const camp of this.match.camps.filter((it) => it.town === town.name)) {
      const [holder, bunker] = valueAt(camp.state, time) ?? [null, null];
      make(panel, "p", `${camp.name}: ${holder ?? "owner unknown"}, bunker ${bunker ?? "unknown"}`);
    }
    const changes = town.owner.filter(([, [now]], at) => at > 0 && now !== town.owner[at - 1][1][0]);
    if (changes.length > 0) {
      make(panel, "p", `Changes hands: ${changes.map(([at, [to]]) => `${clock(at)} ${to ?? "unknown"}`).join(", ")}`);
    }
  }

  /** @param {HTMLElement} panel @param {Group} group @param {number} time */
  showGroup(panel, group, time) {
    if (time < group.from) {
      make(panel, "p", `It is first seen at ${clock(group.from)}.`);
      return;
    }
    const { texts } = this.match;
    const men = valueAt(this.map.paths.get(group) ?? [], time)?.men;
    const isGone = group.until !== null && time >= group.until;
    make(panel, "h3", `${group.name}, ${group.side}: ${isGone ? `gone by ${clock(group.until ?? 0)}` : `${men} in the group`}`);
    const reason = texts[valueAt(group.reason, time) ?? -1] ?? "No pass of the collector has seen it yet.";
    reason.split("\n").forEach((line, at) => make(panel, "p", at === 0 ? `Its last pass. ${line}` : line));
    const flags = texts[valueAt(group.flags, time) ?? -1] || "no flags";
    for (const flag of flags.split("\n")) make(panel, "p", flag, "flag");
  }
}
