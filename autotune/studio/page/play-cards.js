// The hands, piles and roles of the game in play. The server sends only what may be seen.

import { html } from "./dom.js";

/** @import { Face, Moment, Pile } from "./types.js" */

/** What is on a card, below its name. @param {Face} face */
export const faceParts = (face) => [
  face.fields.length > 0 && html("small", { class: "card-fields" }, face.fields.join(", ")),
  face.words && html("em", {}, face.words),
];

/** @type {(face: Face, copies?: number) => HTMLElement} */
function tile(face, copies = 1) {
  const count = copies > 1 && html("span", { class: "copies" }, `× ${copies}`);
  const name = html("b", {}, face.name, count && " ", count);
  return html("li", { class: "tile" }, name, ...faceParts(face));
}

/** @param {Pile} pile */
function pileBox(pile) {
  const size = `${pile.size || "no"} ${pile.size === 1 ? "card" : "cards"}`;
  const back = html("li", { class: "tile back", "aria-label": "Face down" }, String(pile.size));
  const tiles = pile.cards.map((card) => tile(card, card.copies));
  return html(
    "div",
    { class: "pile", role: "group", "aria-label": pile.name },
    html("h4", {}, pile.name, " ", html("small", {}, pile.is_hidden ? `${size}, hidden` : size)),
    html("ul", {}, ...tiles, !pile.is_seen && pile.size > 0 && back),
  );
}

/** @param {Face} role */
const roleBox = (role) =>
  html("div", { class: "pile" }, html("h4", {}, "Role"), html("ul", {}, tile(role)));

/**
 * A part for each seat that has anything, and one for what they share.
 * @param {Moment} now
 * @param {(seat: number) => HTMLElement} token
 */
export function cardTable(now, token) {
  const isAlone = now.seats.length === 1;
  /** @type {(name: string, heading: any[], boxes: HTMLElement[]) => HTMLElement | false} */
  const part = (name, heading, boxes) =>
    boxes.length > 0 &&
    html(
      "section",
      { "aria-label": name, "data-key": name },
      !isAlone && html("h3", {}, ...heading),
      ...boxes,
    );
  const seats = now.seats.map((seat, index) =>
    part(
      `Seat ${index + 1}`,
      [token(index + 1), ` Seat ${index + 1}`, seat.team && html("small", {}, ` ${seat.team}`)],
      [...(seat.role ? [roleBox(seat.role)] : []), ...seat.piles.map(pileBox)],
    ),
  );
  const shared = part("Shared piles", ["Shared"], now.piles.map(pileBox));
  // The hand that is to be played from comes first, where it needs no scrolling.
  const first = now.seats[now.seat - 1]?.player === null ? now.seat - 1 : 0;
  return [shared, ...seats.slice(first), ...seats.slice(0, first)].filter((one) => one !== false);
}
