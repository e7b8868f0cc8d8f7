"use strict";
// What the scripts of every page share. A user's text only ever becomes a text node.
/* exported byId, make, makeLink, readAddress, writeAddress */

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @param {string} [text] @param {string} [className]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

/**
 * A link that acts within the page.
 * @param {Element} parent @param {string} text @param {() => void} act @returns {HTMLAnchorElement}
 */
function makeLink(parent, text, act) {
  const link = make(parent, "a", text);
  link.href = "#";
  link.addEventListener("click", (event) => {
    event.preventDefault();
    act();
  });
  return link;
}

/** @returns {URLSearchParams} What the address holds after its `#`. */
function readAddress() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * Keeps the page's state in its address, so that a reload or a shared link shows the same.
 * @param {Record<string, string | number>} state Empty values are left out.
 */
function writeAddress(state) {
  const entries = Object.entries(state).filter(([, value]) => value !== "");
  const hash = new URLSearchParams(entries.map(([key, value]) => [key, String(value)]));
  history.replaceState(history.state, "", `#${hash}`);
}
