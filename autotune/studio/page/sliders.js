// A slider for each number of the game.

import { desk, edit, on } from "./desk.js";
import { button, byId, html, show } from "./dom.js";
import { field, list, tick } from "./fields.js";
import { inPercent } from "./numbers.js";

/** @import { Slider } from "./types.js" */

/**
 * The slide that is going on. A value may lie between two steps, so where the slider stood at
 * first stands for the value that it had.
 */
let slide = { number: 0, stoodAt: "", value: 0 };
let isHeld = false;

/** @type {(slider: Slider, value: any, group?: string) => Promise<boolean>} */
const set = ({ path, part }, value, group) => edit({ do: "value", path, part, value }, { group });

/** @param {Slider} slider */
function range(slider) {
  const { name, min, max, step, value, is_percent } = slider;
  const begin = (/** @type {any} */ { currentTarget }) => {
    slide = { number: slide.number + 1, stoodAt: currentTarget.value, value };
  };
  return html("input", {
    type: "range",
    min,
    max,
    step,
    value,
    "aria-label": name,
    focus: (/** @type {Event} */ event) => isHeld || begin(event),
    pointerdown: (/** @type {Event} */ event) => {
      isHeld = true;
      begin(event);
    },
    input: (/** @type {any} */ { currentTarget: own }) => {
      const value = own.value === slide.stoodAt ? slide.value : Number(own.value);
      const box = own.parentElement.querySelector(".field input");
      if (box) box.value = is_percent ? inPercent(value) : value;
      set(slider, value, `slide ${slide.number}`);
    },
  });
}

/** @param {Slider} slider */
function row(slider) {
  const { path, label, name, value, written, is_percent, choices, words, pin, pinned } = slider;
  const change = (/** @type {any} */ given) => (given === null ? undefined : set(slider, given));
  const pinning =
    pin && tick("Pinned", Boolean(pinned), (on) => edit({ do: "pin value", path: pin, on }));
  const attributes = { class: "slider", "data-key": label ?? path };
  if (choices) {
    const ways = list(name, Object.fromEntries(choices.map((one) => [one, one])), value, change);
    return html("div", attributes, html("p", { class: "row spread" }, name, ways), pinning);
  }
  const head = words
    ? html("p", {}, name, html("small", {}, words))
    : field(name, "box", written, change, { isPercent: is_percent });
  return html("div", attributes, head, range(slider), pinning);
}

/** While one is held, only the words change. @param {Slider[]} sliders */
function showWords(sliders) {
  for (const own of byId("sliders").querySelectorAll(".slider")) {
    const words = sliders.find(({ label }) => label === own.dataset.key)?.words;
    if (words) own.querySelector("small").textContent = words;
  }
}

function render() {
  const { game, goal } = desk.view;
  if (!game || desk.waiting) return;
  if (isHeld) return showWords(game.sliders);
  const hasPins = !game.palette.length && Boolean(goal?.pins.length);
  show(
    byId("sliders"),
    game.sliders.length > 0 && html("h2", {}, "Numbers"),
    ...game.sliders.map(row),
    hasPins && button("Unpin all", () => edit({ do: "unpin all" })),
  );
}

for (const end of ["pointerup", "pointercancel"]) {
  addEventListener(end, () => {
    if (!isHeld) return;
    isHeld = false;
    render();
  });
}
on("view", render);
