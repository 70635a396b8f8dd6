// The figures beside a table's rows. They are asked for once the hand rests, and never waited for.

import { ask, Refused } from "./api.js";
import { announce, desk, on } from "./desk.js";
import { byId } from "./dom.js";

/** @import { RowFigures } from "./types.js" */

const REST_MS = 200;
const STAGES = ["use", "worth"]; // the quicker first

/** The last that were worked out, by stage. They stay, faded, while new ones are. */
const known = /** @type {Map<string, RowFigures>} */ (new Map());
let askedOf = -1; // a revision
let resting = 0;

/** @param {RowFigures} figures */
const isCurrent = ({ revision }) => revision === desk.view.revision && !desk.waiting;

/** @type {(table: string) => (RowFigures["columns"][0] & {isCurrent: boolean})[]} */
export const figureColumns = (table) =>
  STAGES.toReversed()
    .flatMap((stage) => known.get(stage) ?? [])
    .flatMap((one) => one.columns.map((column) => ({ ...column, isCurrent: isCurrent(one) })))
    .filter((column) => column.table === table);

/** @param {string} table */
export const figureNotes = (table) =>
  figureColumns(table).flatMap(({ isCurrent, notes }) => (isCurrent ? notes : []));

export const areFiguresDue = () =>
  Boolean(desk.view.game) && [...known.values()].filter(isCurrent).length < STAGES.length;

async function find() {
  const { revision, game } = desk.view;
  if (!game || desk.waiting || askedOf === revision || byId("tables").hidden) return;
  askedOf = revision;
  for (const stage of STAGES) {
    const figures = await ask("row_figures", { stage }).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      return { revision, columns: [] }; // the goals' panel shows the game's fault
    });
    if (figures.revision !== revision || desk.view.revision !== revision) return;
    known.set(stage, figures);
    announce("cells");
  }
}

function findSoon() {
  clearTimeout(resting);
  resting = setTimeout(find, REST_MS);
}

on("view", findSoon);
on("tab", findSoon);
