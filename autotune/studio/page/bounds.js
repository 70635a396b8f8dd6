// The form of one goal: what is wanted of its figure.

import { desk, edit, setEntry, tidy } from "./desk.js";
import { button, html } from "./dom.js";
import { field, list } from "./fields.js";
import { numberOf, rounded, tidied } from "./numbers.js";

/** @import { Table } from "./types.js" */

const FORMS = {
  target: "about",
  bounds: "between",
  minimize: "as low as it goes",
  maximize: "as high as it goes",
};
const CLOSE = 0.05; // of its present value: how far a new goal's bounds lie from it
const WITHIN = 0.01; // of its target, if a goal doesn't say

/** The goal whose form is open. */
export const opened = { name: "" };

/** @type {(value: number | null) => Table} */
export const around = (value) => ({
  target: rounded(value ?? 0, Math.round),
  within: Number(Math.abs((value ?? 0) * CLOSE).toPrecision(1)),
});

/** @param {Table} spec */
const formOf = (spec) =>
  ["minimize", "maximize"].find((way) => spec[way]) ?? ("target" in spec ? "target" : "bounds");

/** The same bounds, if it has any. If not, some that let the figure through. */
/** @type {(spec: Table, value: number, isChance: boolean) => Table} */
function asBounds(spec, value, isChance) {
  if ("min" in spec || "max" in spec) return tidy({ min: spec.min, max: spec.max });
  const middle = "target" in spec ? numberOf(spec.target) : value;
  const far = "within" in spec ? numberOf(spec.within) : Math.abs(middle) * WITHIN;
  const [min, max] =
    "target" in spec
      ? [tidied(middle - far), tidied(middle + far)]
      : [
          rounded(value - Math.abs(value) * CLOSE, Math.floor),
          rounded(value + Math.abs(value) * CLOSE, Math.ceil),
        ];
  return isChance ? { min: Math.max(min, 0), max: Math.min(max, 1) } : { min, max };
}

/** @type {(spec: Table, value: number) => Table} */
function asTarget(spec, value) {
  if (!("min" in spec && "max" in spec)) return around(value);
  const [low, high] = [numberOf(spec.min), numberOf(spec.max)];
  return { target: tidied((low + high) / 2), within: tidied((high - low) / 2) };
}

/** The other end gives way, so that the two can be typed in either order. */
/** @type {(spec: Table, key: string, given: any) => Table} */
export function withBound(spec, key, given) {
  const changed = tidy({ ...spec, [key]: given });
  const crosses = numberOf(changed.min) > numberOf(changed.max);
  return crosses ? { ...changed, min: given, max: given } : changed;
}

/** For a goal such as moves_percentile.90. @type {(name: string) => HTMLElement | null} */
function argumentBox(name) {
  const [stem, argument] = name.split(/\.(.*)/);
  const rename = (/** @type {string | null} */ given) => {
    const other = `${stem}.${given}`;
    const value = () => desk.view.goal?.goals[name];
    const entry = () =>
      given && { do: "entry", table: "goals", name: other, value: value(), instead_of: name };
    return edit(entry, { made: () => (opened.name = other) });
  };
  return argument === undefined ? null : field("Of", "of", argument, rename, { isText: true });
}

/** @type {(name: string, title: string, spec: Table, value: number | null) => HTMLElement} */
export function boundsForm(name, title, spec, value) {
  const isPercent = Boolean(desk.view.goal?.chances.includes(name));
  const reform = (/** @type {string} */ form) =>
    setEntry("goals", name, (old) => {
      if (form === "target") return asTarget(old, value ?? 0);
      return form === "bounds" ? asBounds(old, value ?? 0, isPercent) : { [form]: true };
    });
  /** @type {(label: string, key: string) => HTMLElement} */
  const box = (label, key) => {
    const change = (/** @type {any} */ given) =>
      setEntry("goals", name, (old) => withBound(old, key, given));
    return field(label, key, spec[key], change, { isPercent });
  };
  const boxes =
    "target" in spec
      ? [box("Target", "target"), box("Within", "within")]
      : [box("At least", "min"), box("At most", "max")];
  return html(
    "div",
    { class: "bounds" },
    html("div", { class: "fields" }, ...boxes, argumentBox(name)),
    html(
      "p",
      { class: "row spread" },
      list(`What is wanted of ${title}`, FORMS, formOf(spec), reform),
      button("Remove", () => setEntry("goals", name, () => null)),
    ),
  );
}
