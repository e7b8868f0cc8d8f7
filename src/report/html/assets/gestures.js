// The mouse and fingers on the map: a click picks, a drag moves, the wheel and a pinch zoom.
/* global byId, distance */
/* exported pointIn, wireMap */

/** A pointer that moves less than this has clicked. */
const DRAG_PX = 4;

/** @param {MouseEvent} event @param {Element} element @returns {number[]} */
function pointIn(event, element) {
  const { left, top } = element.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {() => Player} player The one whose match is shown. */
function wireMap(player) {
  const map = byId("map");
  /** @type {Map<number, number[]>} Where each pointer that is down was last. */
  const held = new Map();
  let hasDragged = false;

  byId("zoom-in").addEventListener("click", () => player().look((camera) => camera.zoom(1.6)));
  byId("zoom-out").addEventListener("click", () => player().look((camera) => camera.zoom(1 / 1.6)));
  byId("zoom-fit").addEventListener("click", () => player().look(() => player().map.fit(player().inspector.coveredPx)));
  map.addEventListener("wheel", (event) => {
    event.preventDefault();
    player().look((camera) => camera.zoom(event.deltaY < 0 ? 1.25 : 0.8, pointIn(event, map)));
  }, { passive: false });

  map.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) held.clear();
    held.set(event.pointerId, pointIn(event, map));
    hasDragged = held.size > 1;
  });
  map.addEventListener("pointermove", (event) => {
    const before = held.get(event.pointerId);
    const now = pointIn(event, map);
    if (!before || event.buttons !== 1 || (!hasDragged && distance(before, now) < DRAG_PX)) return;
    hasDragged = true;
    map.setPointerCapture(event.pointerId);
    held.set(event.pointerId, now);
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    player().look((camera) => {
      if (other) camera.zoom(Math.max(1, distance(now, other)) / Math.max(1, distance(before, other)), other);
      else camera.pan(now[0] - before[0], now[1] - before[1]);
    });
  });
  map.addEventListener("pointerup", (event) => held.delete(event.pointerId));
  map.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  // One finger may scroll the page past the map. Two are the map's.
  map.addEventListener("touchmove", (event) => {
    if (event.touches.length > 1 && event.cancelable) event.preventDefault();
  }, { passive: false });
  map.addEventListener("click", (event) => {
    if (!hasDragged) player().pickAt(pointIn(event, map));
  });
}
