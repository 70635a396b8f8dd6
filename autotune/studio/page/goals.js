// The goals, each with its figure; and the verdict.

import { boundsForm, opened } from "./bounds.js";
import { desk, on } from "./desk.js";
import { byId, html, paragraphs, show } from "./dom.js";

/** @import { Row } from "./types.js" */

const MARKS = { holds: "✓", missed: "✕", "": "" };
/** The last that were worked out. They stay, faded, while new ones are. */
let rows = /** @type {Row[]} */ ([]);

/** @type {(row: Row, isCurrent: boolean, hasForm: boolean) => HTMLElement} */
function line(row, isCurrent, hasForm) {
  const { name, title, meaning, value, shown, between, doubt, metric, wanted, holds } = row;
  const spec = metric && desk.view.goal?.goals[metric];
  const state = !isCurrent || holds === undefined ? "" : holds ? "holds" : "missed";
  const isOpen = Boolean(spec) && opened.name === metric;
  const toggle = () => {
    opened.name = isOpen ? "" : (metric ?? "");
    render();
  };
  const head = html(
    spec ? "button" : "div",
    { class: "goal", "aria-expanded": spec ? String(isOpen) : null, click: toggle },
    html("span", { class: "mark", role: "img", "aria-label": state || "no verdict" }, MARKS[state]),
    html("span", { class: "name" }, title),
    html("span", { class: "value", "data-value": isCurrent && value, title: value }, shown),
    html(
      "small",
      { class: "meaning" },
      between && `${doubt ? "in doubt; " : ""}sampled: ${between}`,
    ),
    html("small", { class: "wanted" }, wanted && `wanted: ${wanted}`),
  );
  const isShown = isOpen && hasForm && metric;
  return html(
    "li",
    { class: state, "data-key": name, "data-goal": name, title: meaning },
    head,
    isShown && html("small", { class: "about" }, meaning, " (", html("code", {}, metric), ")"),
    isShown && boundsForm(metric, spec, row),
  );
}

/** A goal that has no figure is listed too, so that it can be changed or removed. */
/** @type {(isCurrent: boolean) => Row[]} */
function listed(isCurrent) {
  const goals = Object.entries(desk.view.goal?.titles ?? {});
  const withGoals = goals.flatMap(([name, title]) => {
    const own = rows.filter(({ metric }) => metric === name);
    return own.length ? own : [{ name, title, metric: name, value: null, shown: "" }];
  });
  const others = isCurrent || !goals.length ? rows.filter(({ metric }) => !metric) : [];
  return [...withGoals, ...others];
}

/** @type {(isBroken: boolean) => {words: string, kind?: string}} */
function verdict(isBroken) {
  const { view, figures } = desk;
  if (isBroken) return { words: "There is something to mend" };
  if (!view.game_file) return { words: "Search to see the figures" };
  if (!figures) return { words: "Working it out…" };
  if (figures.met === null) return { words: "No goals yet" };
  if (figures.met) return { words: "Every goal is met", kind: "holds" };
  const missed = rows.filter(({ holds }) => holds === false).length;
  return { words: `${missed} ${missed === 1 ? "goal is" : "goals are"} missed`, kind: "missed" };
}

function showLearning() {
  show(byId("learning"), !desk.figures && desk.learning);
}

function render() {
  const { view, figures } = desk;
  const isBroken = view.faults.length > 0 || Boolean(figures?.fault);
  const isCurrent = Boolean(figures) && !isBroken;
  if (figures && isCurrent) rows = figures.rows;
  const all = listed(isCurrent);
  const isLast = (/** @type {Row} */ row) =>
    all.findLast((one) => one.metric === row.metric) === row;
  byId("figures").setAttribute("aria-busy", String(!isCurrent));
  show(byId("goals"), ...all.map((row) => line(row, isCurrent, isLast(row))));
  const { notes = [], warnings = [], evidence = [] } = (isCurrent && figures) || {};
  show(byId("warnings"), ...warnings.map((words) => html("p", { class: "card warning" }, words)));
  show(byId("notes"), ...paragraphs(notes));
  show(byId("evidence"), ...paragraphs(evidence));
  showLearning();
  const { words, kind = "" } = verdict(isBroken);
  Object.assign(byId("verdict"), { textContent: words, className: kind });
}

on("figures", render);
on("learning", showLearning);
