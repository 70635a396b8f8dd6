// The form of one goal: what is wanted of its figure.

import { desk, edit, setEntry, tidy } from "./desk.js";
import { button, html } from "./dom.js";
import { field, list } from "./fields.js";
import { numberOf, rounded, tidied } from "./numbers.js";

/** @import { Row, Table } from "./types.js" */

const FORMS = {
  target: "about",
  bounds: "between",
  minimize: "as low as it goes",
  maximize: "as high as it goes",
};
const CLOSE = 0.05; // of its present value: how far a new goal's bounds lie from it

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
/** @type {(row: Row, isChance: boolean) => Table} */
function asBounds({ value, bounds }, isChance) {
  const [low, high] = bounds ?? [];
  const middle = value ?? 0;
  const far = Math.abs(middle) * CLOSE;
  const isFree = low == null && high == null;
  const min = isFree ? rounded(middle - far, Math.floor) : low && tidied(low);
  const max = isFree ? rounded(middle + far, Math.ceil) : high && tidied(high);
  return tidy(
    isChance ? { min: min && Math.max(min, 0), max: max && Math.min(max, 1) } : { min, max },
  );
}

/** @type {(row: Row) => Table} */
function asTarget({ value, bounds }) {
  const [low, high] = bounds ?? [];
  if (low == null || high == null) return around(value);
  return { target: tidied((low + high) / 2), within: tidied((high - low) / 2) };
}

/** The other end gives way, so that the two can be typed in either order. */
/** @type {(spec: Table, key: string, given: any) => Table} */
export function withBound(spec, key, given) {
  const changed = tidy({ ...spec, [key]: given });
  // A goal that began on a figure of 0 has had nothing to take its margin from.
  if (key === "target" && spec.target === 0 && spec.within === 0 && given)
    changed.within = around(numberOf(given)).within;
  const crosses = numberOf(changed.min) > numberOf(changed.max);
  return crosses ? { ...changed, min: given, max: given } : changed;
}

/** For a goal such as moves_percentile.90. @type {(name: string) => HTMLElement | null} */
function argumentBox(name) {
  const [stem, argument] = name.split(/\.(.*)/);
  const rename = (/** @type {string | null} */ given) => {
    const to = `${stem}.${given ?? ""}`;
    return edit({ do: "rename goal", name, to }, { made: () => (opened.name = to) });
  };
  return argument === undefined ? null : field("Of", "of", argument, rename, { isText: true });
}

/** @type {(name: string, spec: Table, row: Row) => HTMLElement} */
export function boundsForm(name, spec, row) {
  const isPercent = Boolean(desk.view.goal?.chances.includes(name));
  const reform = (/** @type {string} */ form) =>
    setEntry("goals", name, () => {
      if (form === "target") return asTarget(row);
      return form === "bounds" ? asBounds(row, isPercent) : { [form]: true };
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
      list(`What is wanted of ${row.title}`, FORMS, formOf(spec), reform),
      button("Remove", () => setEntry("goals", name, () => null)),
    ),
  );
}
