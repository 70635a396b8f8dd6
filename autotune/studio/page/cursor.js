// The selected cell of a grid, and typing in it, by the keys of a spreadsheet.
//
// One box has the focus all along. It lies unseen over the selected cell, with that cell's text all
// selected. So a first key replaces the text, and accents, copying and pasting work as in any box.

import { copiedCells, grids, setCells, textOf } from "./cells.js";
import { announce } from "./desk.js";
import { byId, setBox, toast } from "./dom.js";
import { beginLine, holdTyped, isTyped, leave, release } from "./fields.js";

/** @import { Grid } from "./types.js" */

const PAGE = 10; // rows
const LINE_PX = 20; // of the box, as in tables.css
const ARROWS = /** @type {Record<string, [number, number]>} */ ({
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-PAGE, 0],
  PageDown: [PAGE, 0],
});

/** "cursor" is announced as it changes. The row past the last is the empty one, for a new row. */
export const cursor = { table: "", row: 0, column: 0, refusal: "" };
const box = byId("cell-box");
const sheet = byId("grid-frame");
let rowName = ""; // by which the cursor stays with its row when others come or go
let hasCaret = false; // the arrows move in the text, and not to another cell
let tabbedFrom = /** @type {number | null} */ (null); // the column that Enter goes back to
let mayLeave = false;

/** @returns {Grid | undefined} */
export function openGrid() {
  const all = grids();
  return all.find(({ name }) => name === cursor.table) ?? all[0];
}

const selectedCell = () => byId("grid").tBodies[0]?.rows[cursor.row]?.cells[cursor.column];

function layBoxOverCell() {
  const cell = selectedCell()?.getBoundingClientRect();
  if (!cell) return;
  const frame = sheet.getBoundingClientRect();
  const lines = box.value.split("\n").length;
  box.style.width = `${cell.width}px`;
  box.style.height = `${cell.height + (isTyped(box) ? (lines - 1) * LINE_PX : 0)}px`;
  const overflows = isTyped(box) && box.scrollWidth > box.clientWidth;
  const wanted = overflows ? box.scrollWidth + LINE_PX : cell.width;
  const width = Math.min(wanted, sheet.clientWidth);
  const left = Math.min(cell.left - frame.left - sheet.clientLeft, sheet.clientWidth - width);
  box.style.width = `${width}px`;
  box.style.left = `${Math.max(left, 0) + sheet.scrollLeft}px`;
  box.style.top = `${cell.top - frame.top - sheet.clientTop + sheet.scrollTop}px`;
}

/** Clear of the headings, the names and the figures, which stay in place over the others. */
function scrollToCell() {
  const cell = selectedCell();
  if (!cell) return;
  const head = byId("grid").tHead;
  const figures = head.querySelector(".figures");
  cell.style.scrollMarginTop = `${head.offsetHeight}px`;
  cell.style.scrollMarginLeft = `${cursor.column && head.rows[0].cells[0].offsetWidth}px`;
  cell.style.scrollMarginRight = `${figures?.offsetWidth ?? 0}px`;
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** After the grid has been drawn, or the cursor has moved. */
export function showCursor() {
  const grid = openGrid();
  box.hidden = !grid?.columns.length;
  if (!grid || box.hidden) return;
  const moved = grid.rows.findIndex(([name]) => name.text === rowName);
  const hasMoved = moved >= 0 && textOf(grid, cursor.row, 0) !== rowName;
  cursor.table = grid.name;
  cursor.row = hasMoved ? moved : Math.min(cursor.row, grid.rows.length);
  cursor.column = Math.min(cursor.column, grid.columns.length - 1);
  rowName = textOf(grid, cursor.row, 0);
  byId("grid").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  selectedCell()?.setAttribute("aria-selected", "true");
  const { heading, kind } = grid.columns[cursor.column];
  box.setAttribute("aria-label", `${rowName || "A new row"}: ${heading}`);
  box.dataset.kind = kind;
  if (!isTyped(box)) {
    setBox(box, textOf(grid, cursor.row, cursor.column));
    if (box === document.activeElement) box.select();
  }
  layBoxOverCell();
  announce("cursor");
}

function stopTyping() {
  release(box);
  hasCaret = false;
  cursor.refusal = "";
  showCursor();
}

/** @type {(text: string, kind: string) => string} */
const tidied = (text, kind) => (kind === "do" ? text.trimEnd() : text.trim());

/** False if the text is refused, and stays in the box. */
function commit() {
  const grid = openGrid();
  if (!grid || !isTyped(box)) return true;
  const { row, column } = cursor;
  const text = tidied(box.value, grid.columns[column].kind);
  cursor.refusal = setCells(grid, [{ row, column, text }]);
  if (cursor.refusal) announce("cursor");
  else stopTyping();
  return !isTyped(box);
}

/** @type {(row: number, column: number, table?: string) => void} */
export function goToCell(row, column, table = cursor.table) {
  if (commit()) {
    Object.assign(cursor, { table, row: Math.max(row, 0), column: Math.max(column, 0) });
    rowName = "";
    tabbedFrom = null;
    if (table !== byId("grid").dataset.table) announce("cells");
  }
  box.focus({ preventScroll: true });
  showCursor();
  scrollToCell();
  layBoxOverCell();
}

function typeOn() {
  holdTyped(box, commit);
  layBoxOverCell();
}

function openCell() {
  if (!isTyped(box)) box.setSelectionRange(box.value.length, box.value.length);
  hasCaret = true;
  typeOn();
}

/** False if the focus is to leave the grid. @type {(grid: Grid, isBack: boolean) => boolean} */
function tab(grid, isBack) {
  const width = grid.columns.length;
  const next = cursor.row * width + cursor.column + (isBack ? -1 : 1);
  const rows = grid.rows.length + (isTyped(box) && box.value ? 2 : 1);
  if (mayLeave || next < 0 || next >= rows * width) return !commit();
  const row = Math.floor(next / width);
  const from = row === cursor.row ? (tabbedFrom ?? cursor.column) : null;
  goToCell(row, next % width);
  tabbedFrom = isBack ? null : from;
  return true;
}

/** @param {KeyboardEvent} event */
function enter({ shiftKey, altKey, ctrlKey, metaKey }) {
  if (altKey || ctrlKey || metaKey) {
    openCell();
    beginLine(box);
  } else if (shiftKey) goToCell(cursor.row - 1, cursor.column);
  else if (isTyped(box)) goToCell(cursor.row + 1, tabbedFrom ?? cursor.column);
  else openCell();
}

/** Whether the key was one of the grid's. @type {(event: KeyboardEvent, grid: Grid) => boolean} */
function pressed(event, grid) {
  const { key, shiftKey } = event;
  const { row, column } = cursor;
  const isFar = event.ctrlKey || event.metaKey;
  const lastRow = grid.rows.length - 1;
  if (key === "Tab") return tab(grid, shiftKey);
  if (key === "Enter") enter(event);
  else if (key === "F2") openCell();
  else if (key === "Escape") stopTyping();
  else if (key in ARROWS && !(hasCaret && isTyped(box))) {
    const [down, right] = ARROWS[key];
    if (!isFar) goToCell(row + down, column + right);
    else if (down) goToCell(down > 0 ? lastRow : 0, column);
    else goToCell(row, right > 0 ? Infinity : 0);
  } else if (isTyped(box)) return false;
  else if (key === "Home") goToCell(isFar ? 0 : row, 0);
  else if (key === "End") goToCell(isFar ? lastRow : row, Infinity);
  else if (key === "Delete" || key === "Backspace") {
    box.value = "";
    typeOn();
    commit();
  } else return false;
  return true;
}

/** Cells from a spreadsheet go in from the cursor on, as one edit. @param {ClipboardEvent} event */
function paste(event) {
  const grid = openGrid();
  const text = event.clipboardData?.getData("text/plain");
  if (!grid || !text || isTyped(box)) return;
  event.preventDefault();
  const copied = copiedCells(text);
  const room = grid.columns.length - cursor.column;
  if (copied.some((cells) => cells.length > room))
    return toast("What you pasted has more columns than there are from this cell on.");
  const typed = copied.flatMap((cells, down) =>
    cells.map((cell, right) => {
      const column = cursor.column + right;
      return { row: cursor.row + down, column, text: tidied(cell, grid.columns[column].kind) };
    }),
  );
  const refusal = setCells(grid, typed);
  if (refusal) toast("Nothing was pasted, since each row needs a name of its own.");
}

/** In quotes if it has several lines, so that it is pasted as one cell. @param {ClipboardEvent} event */
function copy(event) {
  if (isTyped(box) || !/[\n\t]|^"/.test(box.value)) return;
  event.preventDefault();
  event.clipboardData?.setData("text/plain", `"${box.value.replaceAll('"', '""')}"`);
}

box.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
  const grid = openGrid();
  const wasIdle = !isTyped(box);
  if (grid && !event.isComposing && pressed(event, grid)) event.preventDefault();
  if (event.key !== "Shift") mayLeave = event.key === "Escape" && wasIdle;
});
box.addEventListener("input", typeOn);
box.addEventListener("paste", paste);
box.addEventListener("copy", copy);
box.addEventListener("blur", () => leave(box));
box.addEventListener("focus", () => isTyped(box) || box.select());
box.addEventListener("mousedown", () => (hasCaret = true));
byId("grid").addEventListener("mousedown", (/** @type {any} */ event) => {
  const cell = event.target.closest("th, td");
  if (!cell || event.button) return;
  event.preventDefault(); // or the box would lose the focus
  const isHeading = Boolean(cell.closest("thead"));
  const row = isHeading ? cursor.row : cell.parentElement.sectionRowIndex;
  mayLeave = false;
  goToCell(row, cell.matches(".figures") ? 0 : cell.cellIndex);
});
byId("grid").addEventListener("dblclick", (/** @type {any} */ { target }) => {
  if (target.closest("[aria-selected]")) openCell();
});
sheet.addEventListener("scroll", () => isTyped(box) && layBoxOverCell());
new ResizeObserver(layBoxOverCell).observe(byId("grid"));
