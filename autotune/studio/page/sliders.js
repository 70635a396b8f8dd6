// A slider for each number of the game.

import { desk, edit, on } from "./desk.js";
import { byId, field, html, show } from "./dom.js";

/** @import { Slider } from "./types.js" */

let shown = "";
let drags = 0;
let isDragging = false;

/** A path in a designer's words. @param {string} path */
export const labelOf = (path) =>
  path
    .replace(/^(numbers|flowchart\.nodes|flower)\./, "")
    .replace(/\.cut_/, ", border ")
    .replaceAll(/[._]/g, " ");

/** @param {Slider} slider */
function row({ path, part, label, value, min, max, step, choices, words }) {
  const [key, name] = [label ?? path, labelOf(label ?? path)];
  /** @type {(value: any, group?: string) => void} */
  const set = (value, group) => {
    shown = ""; // so that a value that is refused goes back
    if (value !== null) edit({ do: "value", path, part, value }, group);
  };
  if (choices) {
    const list = html(
      "select",
      { "data-key": key },
      ...choices.map((one) => html("option", { selected: one === value }, one)),
    );
    list.onchange = () => set(list.value);
    return html("label", { class: "row spread" }, name, list);
  }
  const range = html("input", {
    type: "range",
    min,
    max,
    step,
    value,
    "aria-label": name,
    "data-key": `${key} slider`,
  });
  const box = words
    ? html("small", {}, part ? "" : `${labelOf(path)}: ${words}`)
    : field(name, key, value, set);
  range.onpointerdown = () => ([drags, isDragging] = [drags + 1, true]);
  range.oninput = () => {
    if (!words) box.querySelector("input").value = range.value;
    set(Number(range.value), `${key} ${drags}`);
  };
  return html("div", { class: "slider" }, box, range);
}

function render() {
  const sliders = desk.view.game?.sliders;
  // A slider that is replaced is dropped from the hand. One that is broken stays, to be slid back.
  if (isDragging || desk.waiting || !sliders || JSON.stringify(sliders) === shown) return;
  shown = JSON.stringify(sliders);
  show(byId("sliders"), sliders.length > 0 && html("h2", {}, "Numbers"), ...sliders.map(row));
}

for (const end of ["pointerup", "pointercancel"]) {
  addEventListener(end, () => {
    if (!isDragging) return;
    isDragging = false;
    render();
  });
}
on("view", render);
