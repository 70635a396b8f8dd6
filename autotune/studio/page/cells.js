// The cells of a table as the designer sees them: the server's, with the edits that are on their way.

import { announce, desk, edit } from "./desk.js";
import { readNumber } from "./numbers.js";

/** @import { Column, Grid } from "./types.js" */
/**
 * @typedef {{row: number, column: number, text: string}} Typed A row past the last is a new one.
 * @typedef {{table: string, typed?: Typed[], removed?: number}} Unanswered
 */

const NO_NAME = "A row needs a name. Type one, or press Escape.";
const unanswered = /** @type {Set<Unanswered>} */ (new Set());

/** @type {(grid: Grid, change: Unanswered) => Grid} */
function withChange(grid, { typed = [], removed }) {
  const rows = grid.rows.filter((_, row) => row !== removed).map((cells) => [...cells]);
  for (const { row, column, text } of typed) {
    rows[row] ??= grid.columns.map(() => ({ text: "" }));
    rows[row][column] = { ...rows[row][column], text };
  }
  return { ...grid, rows };
}

/** So the hand never waits for the server. @returns {Grid[]} */
export const grids = () =>
  (desk.view.tables?.grids ?? []).map((grid) =>
    [...unanswered].filter(({ table }) => table === grid.name).reduce(withChange, grid),
  );

/** @type {(change: Unanswered, given: object) => Promise<void>} */
async function send(change, given) {
  unanswered.add(change);
  announce("cells");
  await edit({ ...given, table: change.table }, { made: () => unanswered.delete(change) });
  if (unanswered.delete(change)) announce("cells"); // it was refused
}

/** A slip among numbers is sent as it was typed, and the game's reader says what is wrong. */
/** @type {(text: string, column: Column) => any} */
function valueOf(text, { kind }) {
  const read = kind === "number" && text ? readNumber(text, false) : {};
  return "value" in read ? read.value : text;
}

/** @type {(grid: Grid, typed: Typed[]) => Typed[]} */
function withNamesForNewRows(grid, typed) {
  const taken = new Set(grid.rows.map(([name]) => name.text));
  const named = typed.filter(({ column }) => column === 0).map(({ row }) => row);
  const nameless = new Set(typed.map(({ row }) => row).filter((row) => !named.includes(row)));
  const names = [...nameless]
    .filter((row) => row >= grid.rows.length)
    .map((row) => {
      let number = row + 1;
      while (taken.has(`Row ${number}`)) number++;
      taken.add(`Row ${number}`);
      return { row, column: 0, text: `Row ${number}` };
    });
  return [...names, ...typed];
}

/** Gives the words of a refusal, or "". @type {(grid: Grid, all: Typed[]) => string} */
export function setCells(grid, all) {
  const changed = all.filter(({ row, column, text }) => text !== textOf(grid, row, column));
  if (!changed.length) return "";
  const change = { table: grid.name, typed: withNamesForNewRows(grid, changed) };
  const names = Array.from(withChange(grid, change).rows, (cells) => cells?.[0].text ?? "");
  for (const { text } of change.typed.filter(({ column }) => column === 0)) {
    if (!text) return NO_NAME;
    if (names.indexOf(text) !== names.lastIndexOf(text))
      return `There is a row named ${text} already. Type another name, or press Escape.`;
  }
  const cells = change.typed.map(({ row, column, text }) => ({
    row,
    field: grid.columns[column].field,
    value: valueOf(text, grid.columns[column]),
  }));
  send(change, { do: "cells", cells });
  return "";
}

/** @type {(grid: Grid, row: number) => Promise<void>} */
export const removeRow = (grid, row) =>
  send({ table: grid.name, removed: row }, { do: "remove row", row });

/** @type {(grid: Grid, row: number, column: number) => string} */
export const textOf = (grid, row, column) => grid.rows[row]?.[column].text ?? "";

/** As a spreadsheet copies them: a cell with a tab or several lines is in quotes. */
/** @type {(text: string) => string[][]} */
export function copiedCells(text) {
  const rows = /** @type {string[][]} */ ([[]]);
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/\n+$/, "")}\n`;
  for (const [, quoted, plain, end] of lines.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g)) {
    rows[rows.length - 1].push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}
