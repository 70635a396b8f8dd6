// The Tables tab: a table as a grid, with what can be done to the selected cell below it.

import { span } from "./allow.js";
import { grids, removeRow } from "./cells.js";
import { cursor, goToCell, openGrid, showCursor } from "./cursor.js";
import { desk, edit, on, setEntry } from "./desk.js";
import { button, byId, html, paragraphs, show } from "./dom.js";
import { tick } from "./fields.js";
import { openTab } from "./tabs.js";
import { areFiguresDue, figureColumns, figureNotes } from "./worths.js";

/** @import { Cell, Column, Fault, Grid, Varied } from "./types.js" */

const UNREADABLE = "The game's text can't be read. Mend it in Text.";
const NEW_ROW = "A new row";

/** The game's fault, if it lies in a cell. */
const slip = () => [...desk.view.faults, desk.figures?.fault].find((one) => one?.cell);

/** @param {Fault} fault */
export function goToSlip({ cell }) {
  if (!cell) return;
  openTab("tables");
  goToCell(cell.row, cell.column, cell.table);
}

/** @type {(cell: Cell, column: Column, isWrong: boolean) => HTMLElement} */
function cellOf({ text, was, is_fresh, varies, pinned }, { kind }, isWrong) {
  const marks = { changed: was !== undefined, fresh: is_fresh, varies, pinned };
  const classes = Object.entries(marks).flatMap(([name, isOn]) => (isOn ? name : []));
  const attributes = {
    class: classes.join(" ") || null,
    "data-kind": kind,
    "aria-invalid": isWrong && "true",
    title: was === undefined ? kind !== "number" && text : `Saved as: ${was || "empty"}`,
  };
  return html(kind === "name" ? "th" : "td", attributes, text.replace(/\n\s*/g, " ⏎ "));
}

/** One cell has them all, so that they stay at the right edge together. */
/** @type {(tag: string, parts: HTMLElement[]) => HTMLElement | false} */
const figuresCell = (tag, parts) => parts.length > 0 && html(tag, { class: "figures" }, ...parts);

/** @param {Grid} grid */
function showGrid(grid) {
  const figures = figureColumns(grid.name);
  const wrong = slip()?.cell;
  const headings = grid.columns.map(({ heading, kind, varied }) =>
    html("th", { "data-kind": kind, class: varied?.range != null && "varies" }, heading),
  );
  const titles = figures.map(({ title, meaning }) => html("span", { title: meaning }, title));
  const rows = grid.rows.map((cells, row) => {
    const isWrong = (/** @type {number} */ column) =>
      wrong?.table === grid.name && wrong.row === row && wrong.column === column;
    const own = figures.map(({ title, rows, isCurrent }) => {
      const { shown = "", value = null } = rows.find(({ name }) => name === cells[0].text) ?? {};
      const attributes = { "data-figure": title, "data-value": isCurrent && value, title: value };
      return html("span", { ...attributes, class: !isCurrent && "old" }, shown);
    });
    const shown = cells.map((cell, column) => cellOf(cell, grid.columns[column], isWrong(column)));
    return html("tr", {}, ...shown, figuresCell("td", own));
  });
  const empty = grid.columns.map((column, at) =>
    cellOf({ text: at ? "" : NEW_ROW }, column, false),
  );
  const last = html(
    "tr",
    { class: "empty" },
    ...empty,
    titles.length > 0 && html("td", { class: "figures" }),
  );
  show(
    byId("grid"),
    html("thead", {}, html("tr", {}, ...headings, figuresCell("th", titles))),
    html("tbody", {}, ...rows, last),
  );
  byId("grid").dataset.table = grid.name;
  byId("grid").setAttribute("aria-busy", String(areFiguresDue()));
}

/** @param {Grid} grid */
function showHead(grid) {
  const names = grids().map(({ name }) =>
    button(name, () => goToCell(0, 0, name), { "aria-pressed": String(name === grid.name) }),
  );
  show(
    byId("table-names"),
    ...(names.length > 1 ? names : [html("h3", {}, grid.name)]),
    html("small", {}, grid.sheet ? `in ${grid.sheet}` : "in the game's text"),
  );
}

/** @type {(words: string, varied: Varied) => HTMLElement} */
function allowing(words, { path, range, first_range }) {
  const isOn = range != null;
  /** @type {(make: (old: any) => any) => Promise<boolean>} */
  const change = (make) => setEntry("vary", path, (old) => make(old) ?? old);
  return html(
    "div",
    { class: "allowing", "data-key": words },
    tick(words, isOn, (on) => setEntry("vary", path, () => (on ? first_range : null))),
    isOn && span("Anywhere", range, change),
  );
}

/** @type {(grid: Grid) => (HTMLElement | false | undefined)[]} */
function cellTools(grid) {
  const column = grid.columns[cursor.column];
  const cells = grid.rows[cursor.row];
  if (!cells || !desk.view.goal) return [];
  const { varied, varies, pinned } = cells[cursor.column];
  const pin = (/** @type {boolean} */ on) => edit({ do: "pin value", path: varied?.path, on });
  const title = html("h3", {}, `${cells[0].text}: ${column.heading}`);
  return [
    html("div", { class: "row" }, title, varies && tick("Pinned", Boolean(pinned), pin)),
    column.varied && allowing("The whole column may change", column.varied),
    varied &&
      allowing(
        column.varied?.range == null ? "This cell may change" : "This cell has its own range",
        varied,
      ),
    !varied && html("small", {}, "A search changes only numbers."),
  ];
}

/** @param {Grid} grid */
function slipWords(grid) {
  const fault = slip();
  if (cursor.refusal) return [cursor.refusal];
  if (grid.fault) return [`${grid.fault.problem}\n${grid.fault.fix}`];
  return fault ? [`${fault.problem}\n${fault.fix}`] : [];
}

function showTools() {
  const grid = openGrid();
  if (!grid) return;
  show(byId("cell-tools"), ...cellTools(grid));
  show(byId("cell-slip"), ...slipWords(grid));
  byId("add-row").disabled = !grid.columns.length;
  byId("remove-row").disabled = cursor.row >= grid.rows.length;
}

function render() {
  const { tables } = desk.view;
  const grid = openGrid();
  if (tables) byId("tab-tables").hidden = !grid; // while the text has a slip, it stays as it was
  if (byId("tables").hidden) return;
  if (tables && !grid) return openTab("text");
  byId("table").hidden = !grid;
  show(byId("no-table"), !tables && UNREADABLE);
  if (!grid || !tables) return;
  showHead(grid);
  byId("grid-frame").hidden = !grid.columns.length;
  showGrid(grid);
  showCursor();
  showTools();
  show(
    byId("table-notes"),
    ...paragraphs(
      areFiguresDue() ? ["Working out the figures of each row…"] : figureNotes(grid.name),
    ),
    ...paragraphs(tables.notes),
  );
  byId("table-changes").hidden = !tables.changes.length;
  show(byId("changes"), ...tables.changes.map((words) => html("li", {}, words)));
}

byId("add-row").addEventListener("click", () => goToCell(Infinity, 0));
byId("remove-row").addEventListener("click", () => {
  const grid = openGrid();
  const { row, column } = cursor;
  if (!grid || cursor.refusal) return goToCell(row, column);
  removeRow(grid, row);
  goToCell(Math.min(row, grid.rows.length - 2), column);
});
for (const event of ["view", "figures", "tab", "cells"]) on(event, render);
on("cursor", showTools);
