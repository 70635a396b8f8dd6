// The goals, each with its figure and its bounds; and the list from which one is added.

import { ask, tell } from "./api.js";
import { desk, on, setEntry, tidy } from "./desk.js";
import { byId, field, figure, html, show } from "./dom.js";

/** @import { Row, Table } from "./types.js" */

const FORMS = {
  target: "about",
  bounds: "between",
  minimize: "as low as it goes",
  maximize: "as high as it goes",
};
const CLOSE = 0.05; // of its present value: a new goal's bounds
/** @type {Row[]} */
let rows = [];
let opened = "";

/** @type {(value: number) => number} */
const rounded = (value) => Number(value.toPrecision(3));

/** @type {(value: number | null) => Table} */
const around = (value) => ({
  target: rounded(value ?? 0),
  within: Number(Math.abs((value ?? 0) * CLOSE).toPrecision(1)),
});

/** @type {(name: string, spec: Table, value: number | null) => HTMLElement} */
function bounds(name, spec, value) {
  const form = spec.minimize
    ? "minimize"
    : spec.maximize
      ? "maximize"
      : "target" in spec
        ? "target"
        : "bounds";
  const forms = Object.entries(FORMS).map(([one, words]) =>
    html("option", { value: one, selected: one === form }, words),
  );
  const list = html(
    "select",
    { "aria-label": `What is wanted of ${name}`, "data-key": `${name} form` },
    ...forms,
  );
  list.onchange = () => {
    const fresh = { target: around(value), bounds: { max: rounded(value ?? 0) } }[
      String(list.value)
    ];
    setEntry("goals", name, fresh ?? { [list.value]: true });
  };
  /** @type {(label: string, key: string) => HTMLElement} */
  const box = (label, key) =>
    field(label, `${name} ${key}`, spec[key], (given) =>
      setEntry("goals", name, tidy({ ...desk.view.goal?.goals[name], [key]: given })),
    );
  const boxes =
    "target" in spec
      ? [box("Target", "target"), box("Within", "within")]
      : [box("At least", "min"), box("At most", "max")];
  const [stem, argument] = name.split(/\.(.*)/);
  const rename = async (/** @type {any} */ given) => {
    if (given === null || `${stem}.${given}` === name) return;
    if (await setEntry("goals", (opened = `${stem}.${given}`), spec)) setEntry("goals", name, null);
  };
  return html(
    "div",
    { class: "bounds" },
    html(
      "div",
      { class: "fields" },
      argument !== undefined && field("Of", `${name} of`, argument, rename, true),
      ...boxes,
    ),
    html(
      "p",
      { class: "row spread" },
      list,
      html("button", { click: () => setEntry("goals", name, null) }, "Remove"),
    ),
  );
}

/** @type {(row: Row, isCurrent: boolean, isLast: boolean) => HTMLElement} */
function line({ name, meaning, value, interval, metric, wanted, holds }, isCurrent, isLast) {
  const spec = metric && desk.view.goal?.goals[metric];
  const state = !isCurrent || holds === undefined ? "" : holds ? "holds" : "missed";
  const toggle = () => {
    if (!metric) return;
    opened = opened === metric ? "" : metric;
    render();
  };
  const head = html(
    spec ? "button" : "div",
    {
      class: "goal",
      "data-key": name,
      "aria-expanded": spec ? String(opened === metric) : null,
      click: toggle,
    },
    html(
      "span",
      { class: "mark", role: "img", "aria-label": state || "no verdict" },
      { holds: "✓", missed: "✕" }[String(state)] ?? "",
    ),
    html("span", { class: "name" }, name),
    html("span", { class: "value", "data-value": isCurrent && value }, figure(value)),
    html("small", { class: "meaning" }, meaning),
    html(
      "small",
      { class: "wanted" },
      wanted,
      interval && ` (sampled: ${interval.map(figure).join(" to ")})`,
    ),
  );
  return html(
    "li",
    { class: state, "data-goal": name },
    head,
    spec && isLast && opened === metric && bounds(metric, spec, value),
  );
}

function render() {
  const { view, figures } = desk;
  const isBroken = view.faults.length > 0 || Boolean(figures?.fault);
  const isCurrent = Boolean(figures) && !isBroken;
  const names = Object.keys(view.goal?.goals ?? {});
  if (figures && isCurrent) rows = figures.rows;
  // A goal that has no figure is listed too, so that it can be changed or removed.
  const listed = [
    ...rows.filter(({ metric }) => (metric ? names.includes(metric) : isCurrent || !names.length)),
    ...names
      .filter((name) => !rows.some(({ metric }) => metric === name))
      .map((name) => ({ name, metric: name, value: null })),
  ];
  const isLast = (/** @type {Row} */ row) =>
    listed.findLast(({ metric }) => metric === row.metric) === row;
  byId("figures").ariaBusy = String(!isCurrent);
  show(byId("goals"), ...listed.map((row) => line(row, isCurrent, isLast(row))));
  show(
    byId("notes"),
    ...(figures && isCurrent ? figures.notes : []).map((note) => html("p", {}, note)),
  );
  const missed = rows.filter(({ holds }) => holds === false).length;
  const verdict = figures?.met
    ? "Every goal is met"
    : `${missed} ${missed === 1 ? "goal is" : "goals are"} missed`;
  const words = !view.game_file
    ? "Search to see the figures"
    : isBroken
      ? "There is something to mend"
      : !isCurrent
        ? "Working it out…"
        : names.length
          ? verdict
          : "No goals yet";
  Object.assign(byId("verdict"), {
    textContent: words,
    className: isCurrent && names.length ? (figures?.met ? "holds" : "missed") : "",
  });
}

/** @param {Row} metric */
function offer({ name, meaning, value }) {
  const click = () => {
    byId("picker").close();
    setEntry("goals", (opened = name), desk.view.goal?.goals[name] ?? around(value));
  };
  const parts = [
    html("span", { class: "name" }, name),
    html("span", { class: "value" }, value === null ? "" : figure(value)),
  ];
  return html(
    "li",
    {},
    html(
      "button",
      { class: "goal", click },
      ...parts,
      html("small", { class: "meaning" }, meaning),
    ),
  );
}

function narrow() {
  const words = byId("filter").value.toLowerCase().split(" ");
  for (const item of byId("metrics").children) {
    item.hidden = !words.every((/** @type {string} */ word) =>
      item.textContent.toLowerCase().includes(word),
    );
  }
}

byId("filter").oninput = narrow;
byId("add-goal").onclick = async () => {
  byId("filter").value = "";
  show(byId("metrics"), html("li", { class: "faint" }, "Working out what this game has…"));
  byId("picker").showModal();
  const answer = await ask("metrics").catch(tell);
  if (!answer) return byId("picker").close();
  show(byId("metrics"), ...answer.metrics.map(offer));
  narrow();
};
on("figures", render);
