// The handles by which pieces are moved: with a pointer, or with the keys.

import { desk, edit, on } from "./desk.js";
import { byId, show, svg } from "./dom.js";
import { hand, moveTo, pickUp, putDown } from "./holding.js";
import { frame, layers } from "./picture.js";
import { editPiece, isSelected, nounOf, select, selection } from "./selection.js";

/** @import { Game, Piece, View } from "./types.js" */

const USUAL_HINT = "Drag a piece, or either end of one. Or use Tab, the arrows and Enter; P pins.";
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PIN = "M0 9V2M-6 2H6L3.500-2V-8H-3.500V-2Z";
const REACH = 0.8; // of a square's width, from its middle: further out is off the board
// In the picture's units:
const RADIUS = { mouth: 30, exit: 24, shared: 18, pin: 12 };
const SHARED_WIDTH = 70; // over which the ends on one square are spread
const PIN_PLACE = "translate(27 -8)";
const SLIP = 5; // pixels that a hand may move in a click

let focusNext = "";
let pressedAt = /** @type {{x: number, y: number} | null} */ (null);

/** The edit that is about to be made ends with the focus on this end of its piece. @param {string} end */
const focusAfter = (end) => (focusNext = end);

/**
 * A new piece is selected, and has the focus.
 * @param {{name: string, effect?: string, is_portal?: boolean}} species
 */
export function addPiece({ name, effect, is_portal }) {
  const made = (/** @type {View} */ { touched }) => {
    selection.ticket = { which: touched ?? null };
    focusAfter(is_portal ? "from" : "at");
  };
  edit({ do: "add", species: name, effect }, { made });
}

/** @type {(game: Game, x: number, y: number, may: (dx: number, dy: number) => boolean) => number | null} */
function nearest(game, x, y, may) {
  let [best, least] = [/** @type {number | null} */ (null), Infinity];
  for (const [at, [px, py]] of Object.entries(game.places)) {
    const distance = Math.hypot(px - x, py - y);
    if (distance < least && may(px - x, py - y)) [best, least] = [Number(at), distance];
  }
  return best;
}

/** @param {string} end */
function drop(end) {
  if (putDown(true)) focusAfter(end);
}

/** @type {(event: KeyboardEvent, piece: Piece, end: string, game: Game) => void} */
function press(event, piece, end, game) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key } = event;
  if (key in ARROWS) {
    if (!hand.held) pickUp(piece, end, game);
    const [right, down] = ARROWS[key];
    const at = hand.held?.at ?? piece.entry[end];
    /** @type {(dx: number, dy: number) => boolean} */
    const isThatWay = (dx, dy) => dx * right + dy * down > Math.abs(dx * down + dy * right);
    moveTo(nearest(game, ...game.places[at], isThatWay) ?? at);
  } else if (key === "Enter" || key === " ") {
    if (hand.held) drop(end);
    else pickUp(piece, end, game);
  } else if (key === "Escape") putDown(false);
  else if (hand.held) return;
  else if (key === "Delete" || key === "Backspace") editPiece(selection.ticket, { do: "remove" });
  else if (key.toLowerCase() === "p") editPiece(selection.ticket, { do: "pin", on: !piece.pinned });
  else return;
  event.preventDefault();
}

/** @type {(event: any, game: Game) => void} */
function drag({ currentTarget, pointerId, clientX, clientY }, game) {
  if (!currentTarget.hasPointerCapture(pointerId)) return;
  if (pressedAt && Math.hypot(clientX - pressedAt.x, clientY - pressedAt.y) < SLIP) return;
  pressedAt = null;
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(frame.getScreenCTM()?.inverse());
  moveTo(nearest(game, x, y, (dx, dy) => Math.hypot(dx, dy) < REACH * game.cell.size));
}

/** @type {(piece: Piece, end: string) => string} */
function described(piece, end) {
  const { from, to, at } = piece.entry;
  const where =
    end === "at" ? `on ${at}` : `from ${from} to ${to}, its ${end === "to" ? "exit" : "mouth"}`;
  return `${nounOf(piece)} ${where}${piece.pinned ? ", pinned" : ""}`;
}

/** @type {(piece: Piece, end: string, game: Game) => SVGElement | null} */
function handle(piece, end, game) {
  const [x, y] = game.places[piece.entry[end]] ?? [];
  if (x === undefined) return null;
  // Ends that share a square lie side by side, so that each can be taken.
  const here = game.pieces.filter(({ entry }) =>
    [entry.from, entry.to, entry.at].includes(piece.entry[end]),
  );
  const aside =
    Math.min(2 * RADIUS.shared, SHARED_WIDTH / here.length) *
    (here.indexOf(piece) - (here.length - 1) / 2);
  const pin = [svg("circle", { r: RADIUS.pin }), svg("path", { d: PIN })];
  return svg(
    "g",
    {
      class: `handle ${isSelected(piece) ? "selected" : ""}`,
      transform: `translate(${x + aside} ${y + game.cell.signs})`,
      tabindex: 0,
      role: "button",
      "aria-label": described(piece, end),
      "data-key": `${piece.name} ${piece.entry.to} ${end}`,
      "data-end": end,
      keydown: (/** @type {KeyboardEvent} */ event) => press(event, piece, end, game),
      focus: () => select(piece),
      blur: () =>
        queueMicrotask(() => hand.held?.piece === piece && hand.held.end === end && putDown(false)),
      pointerdown: (/** @type {any} */ { button, currentTarget, pointerId, clientX, clientY }) => {
        if (button) return;
        currentTarget.setPointerCapture(pointerId);
        currentTarget.focus({ preventScroll: true });
        select(piece);
        pressedAt = { x: clientX, y: clientY };
        pickUp(piece, end, game);
      },
      pointermove: (/** @type {PointerEvent} */ event) => drag(event, game),
      pointerup: () => drop(end),
      pointercancel: () => putDown(false),
      // A browser scrolls from any touch on an SVG's part, whatever its style says.
      touchstart: (/** @type {Event} */ event) => event.preventDefault(),
    },
    svg("circle", { r: RADIUS[here.length > 1 ? "shared" : end === "to" ? "exit" : "mouth"] }),
    piece.pinned && end !== "to" && svg("g", { class: "pin", transform: PIN_PLACE }, ...pin),
  );
}

function render() {
  const { game } = desk.view;
  if (!game || hand.held) return;
  show(layers.shades);
  show(layers.ghost);
  const ends = (/** @type {Piece} */ piece) => ("at" in piece.entry ? ["at"] : ["from", "to"]);
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const end = focusNext || (layers.handles.contains(focused) && focused.dataset.end);
  show(
    layers.handles,
    ...game.pieces.flatMap((piece) => ends(piece).map((end) => handle(piece, end, game))),
  );
  if (end && !desk.waiting) {
    focusNext = "";
    const heir = /** @type {any} */ (layers.handles.querySelector(`.selected[data-end=${end}]`));
    if (!document.activeElement?.matches("input, textarea")) heir?.focus({ preventScroll: true });
  }
  byId("hint").textContent = game.pieces.length ? USUAL_HINT : "";
}

on("view", render);
on("selection", render);
