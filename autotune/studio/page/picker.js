// The list from which a goal is added.

import { ask, tell } from "./api.js";
import { around, opened } from "./bounds.js";
import { setEntry, settled } from "./desk.js";
import { byId, html, show } from "./dom.js";
import { rounded } from "./numbers.js";

/** @import { Row } from "./types.js" */

/** One that the game meets as it is. @param {Row} metric */
function firstGoal({ value, first_bound }) {
  if (!first_bound) return around(value);
  return { [first_bound]: rounded(value ?? 0, first_bound === "min" ? Math.floor : Math.ceil) };
}

/** @param {Row} metric */
async function add(metric) {
  const { name } = metric;
  byId("picker").close();
  opened.name = name;
  await setEntry("goals", name, (old) => old ?? firstGoal(metric));
  const box = byId("goals").querySelector(".bounds input");
  box?.focus();
  box?.select();
}

/** @param {Row} metric */
function offer(metric) {
  const { name, title, meaning, value, shown } = metric;
  const own = html(
    "button",
    { class: "goal", click: () => add(metric) },
    html("span", { class: "name" }, title),
    html("span", { class: "value" }, value !== null && shown),
    html("small", { class: "meaning" }, meaning),
  );
  return html("li", { "data-key": name }, own);
}

function narrow() {
  const words = byId("filter").value.toLowerCase().split(" ");
  for (const item of byId("metrics").querySelectorAll("[data-key]")) {
    const own = `${item.dataset.key} ${item.textContent}`.toLowerCase();
    item.hidden = !words.every((/** @type {string} */ word) => own.includes(word));
  }
}

async function open() {
  if (!(await settled())) return;
  byId("filter").value = "";
  show(byId("metrics"), html("li", { class: "faint" }, "Working out what this game has…"));
  byId("picker").showModal();
  const answer = await ask("metrics").catch(tell);
  if (!answer) return byId("picker").close();
  show(byId("metrics"), ...answer.metrics.map(offer));
  narrow();
}

byId("add-goal").addEventListener("click", open);
byId("filter").addEventListener("input", narrow);
byId("filter").addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  byId("metrics").querySelector("li:not([hidden]) button")?.click();
});
