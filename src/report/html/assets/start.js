// The controls, the keys, and the start of the match page.
/* global PAGE, Player, Cards, slider, byId, clock, counted, pointIn, readAddress, wireMap */

/** @param {() => Player} player The one whose match is shown. */
function wireKeys(player) {
  // A control keeps its own keys only for someone who reached it with Tab. After a click they work the clock.
  let isTabbing = false;
  document.addEventListener("pointerdown", () => (isTabbing = false));
  document.addEventListener("keydown", (event) => {
    isTabbing ||= event.key === "Tab";
    const control = event.target instanceof HTMLElement ? event.target : null;
    const ownsKey = control?.matches(event.key === " " ? "select, button, summary" : "select");
    if (event.ctrlKey || event.altKey || event.metaKey || (isTabbing && ownsKey)) return;
    const step = event.shiftKey ? 5 : 60;
    /** @type {Record<string, number>} */
    const steps = { ArrowLeft: -step, ArrowRight: step, PageDown: -600, PageUp: 600, Home: -Infinity, End: Infinity };
    if (event.key in steps) player().seek(player().time + steps[event.key]);
    else if (event.key === " ") player().playOrPause();
    else if (event.key === "Escape") player().pick(undefined);
    else return;
    event.preventDefault();
    // A button would take the release of Space for a click.
    if (!isTabbing) control?.blur();
  });
}

/** @param {() => Player} player The one whose match is shown. */
function wireControls(player) {
  const chart = byId("chart");
  chart.addEventListener("click", (event) => player().seek(player().chart.timeAt(pointIn(event, chart)[0])));
  slider.addEventListener("input", () => player().seek(Number(slider.value)));
  byId("play").addEventListener("click", () => player().playOrPause());
  byId("pick").addEventListener("change", () => player().pick(player().inspector.picked));
  byId("close").addEventListener("click", () => player().pick(undefined));
  byId("back").addEventListener("click", () => {
    if (history.state?.isJump === true) history.back();
    else player().cards.scrollTo(player().followed ?? 0);
  });
  new ResizeObserver(() => player().resize()).observe(byId("ground"));
}

/** @param {URLSearchParams} address @returns {number} */
function matchToShow(address) {
  const { matches } = PAGE;
  const named = Number(address.get("match")) - 1;
  // Abandoned starts are normal, so the longest match comes up first.
  return matches[named] ? named : matches.reduce((best, { duration }, at) => (duration >= matches[best].duration ? at : best), 0);
}

function start() {
  if (PAGE.matches.length === 0) {
    byId("stage").hidden = true;
    new Cards(PAGE.outside, () => {}, () => {});
    return;
  }
  const chooser = /** @type {HTMLSelectElement} */ (byId("match"));
  for (const { title, duration, findings } of PAGE.matches) {
    const bad = findings.filter(({ tone }) => tone === "bad").length;
    chooser.add(new Option(`${title}, to ${clock(duration)}, ${counted(bad, "finding")}`));
  }
  chooser.hidden = PAGE.matches.length === 1;

  /** @param {URLSearchParams} address @returns {Player} */
  const open = (address) => {
    chooser.selectedIndex = matchToShow(address);
    const opened = new Player(chooser.selectedIndex);
    opened.restore(address);
    return opened;
  };
  let player = open(readAddress());
  /** @param {URLSearchParams} address */
  const reopen = (address) => {
    player.close();
    player = open(address);
  };
  chooser.addEventListener("change", () => reopen(new URLSearchParams({ match: String(chooser.selectedIndex + 1) })));
  window.addEventListener("popstate", () => reopen(readAddress()));
  wireControls(() => player);
  wireKeys(() => player);
  wireMap(() => player);
}

start();
