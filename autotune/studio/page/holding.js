// A piece's end in the hand: the shades that show what each square would do, and the drop.

import { ask } from "./api.js";
import { announce, desk } from "./desk.js";
import { byId, show, svg } from "./dom.js";
import { layers } from "./picture.js";
import { editPiece, selection, which } from "./selection.js";

/** @import { Figures, Game, Piece, Shade } from "./types.js" */
/**
 * @typedef {object} Held
 * @property {Piece} piece
 * @property {string} end
 * @property {number | null} at Null while it is off the board.
 * @property {Shade[]} shades
 * @property {Game} game
 * @property {{at: number, figures: Figures | null}} [foreseen]
 * @property {boolean} [isAsking]
 */

const DARKEST = 0.45; // of the shades, which go by rank
const LIGHTEST = 0.04;
const GHOST_RADIUS = 26;
const FIGURE_INSET = { right: 6, top: 17 }; // of a shade's figure, from its square's corner

export const hand = { held: /** @type {Held | null} */ (null) };

/** @type {(shade: Shade, all: Shade[]) => Record<string, any>} */
function paint(shade, all) {
  if (Object.keys(desk.view.goal?.goals ?? {}).length) {
    if (!shade.missed.length) return { class: "meets" };
    const nearer = all.filter(({ score }) => score < shade.score).length;
    return { class: "misses", "fill-opacity": LIGHTEST + (DARKEST * nearer) / all.length };
  }
  const now = all[0].value ?? 0;
  const widest = Math.max(...all.map(({ value }) => Math.abs((value ?? now) - now))) || 1;
  const change = ((shade.value ?? Infinity) - now) / widest;
  return {
    class: change > 0 ? "misses" : "shortens",
    "fill-opacity": DARKEST * Math.min(Math.abs(change), 1),
  };
}

/** @param {Held} own */
function showShades({ shades, game }) {
  const { size } = game.cell;
  const marks = shades.flatMap((shade) => {
    const [x, y] = game.places[shade.at] ?? [];
    if (x === undefined) return [];
    const look = paint(shade, shades);
    const words = `${look.class === "meets" ? "✓ " : ""}${shade.shown}`;
    return [
      svg("rect", { x: x - size / 2, y: y - size / 2, width: size, height: size, rx: 10, ...look }),
      svg(
        "text",
        { x: x + size / 2 - FIGURE_INSET.right, y: y - size / 2 + FIGURE_INSET.top },
        words,
      ),
    ];
  });
  show(layers.shades, ...marks);
}

/** @param {Held} own */
function showGhost({ piece, end, at, shades, game }) {
  if (at === null) {
    byId("hint").textContent = "Off the board. Let go, and it goes back.";
    return show(layers.ghost);
  }
  const other = piece.entry[end === "from" ? "to" : end === "to" ? "from" : end];
  const [[x, y], [x1, y1]] = [at, other].map((square) => game.places[square] ?? game.places[at]);
  const { signs } = game.cell;
  show(
    layers.ghost,
    svg("line", { x1, y1: y1 + signs, x2: x, y2: y + signs }),
    svg("circle", { cx: x, cy: y + signs, r: GHOST_RADIUS }),
  );
  const shade = shades.find((one) => one.at === at);
  const missed = shade?.missed.length ? ` Missed: ${shade.missed.join("; ")}.` : "";
  const figure = shade ? ` ${shade.title}: ${shade.shown}.${missed}` : "";
  byId("hint").textContent = `On ${at}.${figure}`;
}

/** @type {(piece: Piece, end: string, game: Game) => Promise<void>} */
export async function pickUp(piece, end, game) {
  /** @type {Held} */
  const own = { piece, end, at: piece.entry[end], shades: [], game };
  hand.held = own;
  showGhost(own);
  own.shades = (await ask("shades", { ...which(piece), end }).catch(() => ({ shades: [] }))).shades;
  if (hand.held !== own) return;
  showShades(own);
  showGhost(own);
}

/** @param {Held} own */
const dropOf = ({ end, at }) => ({ do: "change", values: { [end]: at } });

/** Ask what a drop here would give, so that its figures show at once. @param {Held} own */
async function foresee(own) {
  if (own.isAsking) return;
  own.isAsking = true;
  while (hand.held === own && own.at !== null && own.at !== own.foreseen?.at) {
    const { at } = own;
    const edit = { ...which(own.piece), ...dropOf(own) };
    const answer = await ask("foresee", { edit }).catch(() => null);
    own.foreseen = { at, figures: answer?.figures ?? null };
  }
  own.isAsking = false;
}

/** @param {number | null} at */
export function moveTo(at) {
  const { held } = hand;
  if (!held || at === held.at) return;
  held.at = at;
  showGhost(held);
  foresee(held);
}

/** Gives whether it goes to another square. @param {boolean} isKept */
export function putDown(isKept) {
  const { held } = hand;
  if (!held) return false;
  hand.held = null;
  const { piece, end, at, foreseen } = held;
  const moves = isKept && at !== null && at !== piece.entry[end];
  if (moves)
    editPiece(selection.ticket, dropOf(held), foreseen?.at === at ? foreseen.figures : null);
  else announce("selection");
  return moves;
}
