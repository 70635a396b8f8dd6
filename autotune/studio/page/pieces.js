// The palette, and the form of the piece that is selected.

import { addPiece } from "./board.js";
import { desk, edit, on } from "./desk.js";
import { button, byId, capital, html, show } from "./dom.js";
import { openEffect } from "./effects.js";
import { field, list, tick } from "./fields.js";
import { editPiece, isSelected, nounOf, selection, signOf } from "./selection.js";

/** @import { Kind } from "./fields.js" */
/** @import { Piece, Species, Table } from "./types.js" */
/** @import { Ticket } from "./selection.js" */

const OF_A_SQUARE = { money: "Money", miss_turns: "Turns missed", move: "Squares to move" };

/** @type {(ticket: Ticket, hold: Table) => HTMLElement[]} */
function ofAHold(ticket, hold) {
  /** @type {(label: string, key: string, kind?: Kind) => HTMLElement} */
  const box = (label, key, kind) => {
    const change = (/** @type {any} */ value) =>
      editPiece(ticket, { do: "change", values: { [`hold.${key}`]: value } });
    return field(label, key, hold[key], change, kind);
  };
  return [
    box("Tries", "tries"),
    box("Freed by a roll of", "leave_on", { isText: true, empty: "6, or doubles" }),
    box("Fine on the last try", "fine", { empty: "0" }),
  ];
}

/** @type {(entry: Table, change: (values: object) => Promise<boolean>) => HTMLElement | null} */
function effectOn(entry, change) {
  const offers = desk.view.game?.palette.filter(({ effect }) => effect) ?? [];
  if (!offers.length || entry.hole) return null;
  const titles = { "": "none", ...Object.fromEntries(offers.map((one) => [one.effect, one.noun])) };
  const choices = list("Effect", titles, entry.effect ?? "", (effect) => change({ effect }));
  return html(
    "label",
    { class: "field", "data-key": "effect" },
    html("span", {}, "Effect"),
    choices,
  );
}

/** @param {Piece} piece */
function form(piece) {
  const [{ entry }, { ticket }] = [piece, selection];
  const change = (/** @type {object} */ values) => editPiece(ticket, { do: "change", values });
  /** @type {(label: string, key: string, kind?: Kind) => HTMLElement} */
  const box = (label, key, kind) =>
    field(label, key, entry[key], (value) => change({ [key]: value }), kind);
  const ofASquare = () => [
    box("On square", "at"),
    ...Object.entries(OF_A_SQUARE)
      .filter(([key]) => typeof entry[key] === "number")
      .map(([key, label]) => box(label, key)),
    ...(entry.hold && !entry.hold.until_replaced ? ofAHold(ticket, entry.hold) : []),
    box("Name", "name", { isText: true }),
    effectOn(entry, change),
    entry.effect && button("Edit the effect", () => openEffect(entry.effect)),
  ];
  const ofAPortal = () => [
    box("From", "from"),
    box("To", "to"),
    box("Cost", "cost", { empty: "0" }),
    box("Chance", "chance", { isPercent: true, empty: "100" }),
  ];
  const isFixed = !piece.species && !desk.view.goal?.repairs;
  return html(
    "div",
    { class: "card", "data-key": "piece" },
    html("h3", {}, capital(nounOf(piece))),
    html("div", { class: "fields" }, ...("at" in entry ? ofASquare() : ofAPortal())),
    "to" in entry &&
      tick("A player may decline it", entry.optional, (on) => change({ optional: on || null })),
    html(
      "p",
      { class: "row spread" },
      tick("Pinned", piece.pinned, (on) => editPiece(ticket, { do: "pin", on })),
      button("Remove", () => editPiece(ticket, { do: "remove" })),
    ),
    isFixed && html("small", {}, "A search can't move a piece with a name or several rules."),
  );
}

/** @param {Species} species */
function offer(species) {
  const { name, noun, effect } = species;
  const words = effect ? noun : capital(noun.replace(/ square$/, "").replace("-", " "));
  const key = effect ? `${name} ${effect}` : name;
  return html(
    "button",
    { "data-key": key, click: () => addPiece(species) },
    signOf(species),
    words,
  );
}

function render() {
  const { game, goal } = desk.view;
  if (!game?.palette.length) return show(byId("pieces"));
  const selected = game.pieces.find(isSelected);
  const pinned = game.pieces.filter((piece) => piece.pinned).length;
  show(
    byId("pieces"),
    html("h2", {}, "Add a piece"),
    html("div", { class: "palette" }, ...game.palette.map(offer)),
    selected && form(selected),
    Boolean(goal?.pins.length) &&
      html(
        "p",
        { class: "row spread faint" },
        `Pinned pieces: ${pinned} of ${game.pieces.length}`,
        button("Unpin all", () => edit({ do: "unpin all" })),
      ),
  );
}

on("view", render);
on("selection", render);
