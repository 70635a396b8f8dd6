// The piece that is selected, and edits of it. A piece goes by its square, so it changes its name.

import { announce, desk, edit } from "./desk.js";
import { html } from "./dom.js";

/** @import { Figures, Piece, Species, Which } from "./types.js" */
/** @typedef {{which: Which | null}} Ticket It follows one piece through its edits. */

export const selection = { ticket: /** @type {Ticket} */ ({ which: null }) };

/** @type {(piece: Piece) => Which} */
export const which = (piece) => ({ name: piece.name, to: piece.entry.to ?? null });

/** @param {Piece} piece */
export function isSelected(piece) {
  const [own, selected] = [which(piece), selection.ticket.which];
  return own.name === selected?.name && own.to === selected.to;
}

/** @param {Piece} piece */
export function select(piece) {
  if (isSelected(piece)) return;
  selection.ticket = { which: which(piece) };
  announce("selection");
}

/** @type {(ticket: Ticket, given: object, foreseen?: Figures | null) => Promise<boolean>} */
export const editPiece = (ticket, given, foreseen) =>
  edit(() => ({ ...ticket.which, ...given }), {
    foreseen,
    made: ({ touched }) => (ticket.which = touched ?? ticket.which),
  });

/** Its name aside. @type {(piece: Piece, species: Species) => boolean} */
export const isLike = (piece, { name, effect }) =>
  piece.like === name && piece.entry.effect === effect;

/** @param {Species} species */
export const signOf = ({ name, sign }) =>
  sign
    ? html("img", { class: "sign", src: `data:image/svg+xml,${encodeURIComponent(sign)}`, alt: "" })
    : html("span", { "data-species": name, "aria-hidden": "true" });

/** @type {(piece: Piece) => string} */
export const nounOf = (piece) =>
  desk.view.game?.palette.find((species) => isLike(piece, species))?.noun ??
  piece.entry.name ??
  "piece";
