// The tabs of the tools.

import { announce } from "./desk.js";
import { byId } from "./dom.js";

const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]")]);
const panelOf = (/** @type {HTMLElement} */ tab) => tab.getAttribute("aria-controls") ?? "";

/** @param {string} name */
export function openTab(name) {
  for (const tab of tabs) {
    const isOpen = panelOf(tab) === name;
    Object.assign(tab, { ariaSelected: String(isOpen), tabIndex: isOpen ? 0 : -1 });
    byId(panelOf(tab)).hidden = !isOpen;
  }
  byId("desk").dataset.tab = name;
  announce("tab");
}

for (const tab of tabs) {
  byId(panelOf(tab)).hidden = true;
  tab.onclick = () => openTab(panelOf(tab));
  tab.onkeydown = ({ key }) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const shown = tabs.filter((one) => !one.hidden);
    const next = way && shown.at((shown.indexOf(tab) + way) % shown.length);
    if (!next) return;
    next.focus();
    openTab(panelOf(next));
  };
}
