// The tabs of the tools. The address names the open one, so that a reload comes back to it.

import { announce } from "./desk.js";
import { byId } from "./dom.js";

const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]")]);
const panelOf = (/** @type {HTMLElement} */ tab) => tab.getAttribute("aria-controls") ?? "";

/** The first of these that the game has. @param {string[]} names */
export function openTab(...names) {
  const name = names.find((one) => tabs.some((tab) => !tab.hidden && tab.id === `tab-${one}`));
  for (const tab of tabs) {
    const isOpen = tab.id === `tab-${name}`;
    tab.setAttribute("aria-selected", String(isOpen));
    tab.tabIndex = isOpen ? 0 : -1;
    byId(panelOf(tab)).hidden = !isOpen;
  }
  byId("desk").dataset.tab = name;
  history.replaceState(null, "", `#${name}-tab`);
  announce("tab");
}

for (const tab of tabs) {
  byId(panelOf(tab)).hidden = true;
  tab.addEventListener("click", () => openTab(panelOf(tab)));
  tab.addEventListener("keydown", ({ key }) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const shown = tabs.filter((one) => !one.hidden);
    const next = way && shown.at((shown.indexOf(tab) + way) % shown.length);
    if (!next) return;
    next.focus();
    openTab(panelOf(next));
  });
}

export const tabInAddress = () => location.hash.replace(/^#|-tab$/g, "");
