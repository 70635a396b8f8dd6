// The picture, and the handles by which its pieces are moved: with a pointer, or with the keys.

import { ask } from "./api.js";
import { announce, desk, edit, on } from "./desk.js";
import { byId, drawing, figure, html, show, svg } from "./dom.js";

/** @import { Figures, Game, Piece, Shade, Which } from "./types.js" */
/**
 * @typedef {{piece: Piece, end: string, at: number, shades: Shade[], game: Game,
 *   foreseen?: {at: number, figures: Figures | null}, isAsking?: boolean}} Held
 */

const USUAL_HINT = "Drag a piece or a portal's end. Or use Tab, the arrows and Enter; P pins.";
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DARKEST = 0.45; // of the shades, which go by rank
const PIN = "M0 9V2M-6 2H6L3.500-2V-8H-3.500V-2Z";

export const layers = { shades: svg("g"), handles: svg("g"), ghost: svg("g"), pawns: svg("g") };
export const selection = { which: /** @type {Which | null} */ (null) };
/** @type {Held | null} */
let held = null;
/** @type {string | null} */
let shown = null;
let focusNext = "";

/** @type {(piece: Piece) => Which} */
export const which = (piece) => ({ name: piece.name, to: piece.entry.to ?? null });

/** @param {Piece} piece */
export const isSelected = (piece) =>
  JSON.stringify(which(piece)) === JSON.stringify(selection.which);

/** @type {(piece: Piece) => string} */
export const nounOf = (piece) =>
  desk.view.game?.palette.find(({ name }) => name === piece.species)?.noun ??
  piece.entry.name ??
  "piece";

/** The edit that is about to be made ends with the focus on this end of its piece. @param {string} end */
export const focusAfter = (end) => (focusNext = end);

/** @type {(game: Game, x: number, y: number, may?: (x: number, y: number) => boolean) => number | null} */
function nearest(game, x, y, may = () => true) {
  let [best, least] = [/** @type {number | null} */ (null), Infinity];
  for (const [at, [px, py]] of Object.entries(game.places)) {
    const distance = Math.hypot(px - x, py - y);
    if (distance < least && may(px - x, py - y)) [best, least] = [Number(at), distance];
  }
  return best;
}

/** @type {(shade: Shade, all: Shade[]) => Record<string, any>} */
function paint(shade, all) {
  if (Object.keys(desk.view.goal?.goals ?? {}).length) {
    if (!shade.missed.length) return { class: "meets" };
    const nearer = all.filter(({ score }) => score < shade.score).length;
    return { class: "misses", "fill-opacity": 0.04 + (DARKEST * nearer) / all.length };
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
    const words = `${look.class === "meets" ? "✓ " : ""}${shade.value == null ? "none" : Number(shade.value.toPrecision(3))}`;
    return [
      svg("rect", { x: x - size / 2, y: y - size / 2, width: size, height: size, rx: 10, ...look }),
      svg("text", { x: x + size / 2 - 6, y: y - size / 2 + 17 }, words),
    ];
  });
  show(layers.shades, ...marks);
}

/** @param {Held} own */
function showGhost({ piece, end, at, shades, game }) {
  const other = piece.entry[end === "from" ? "to" : end === "to" ? "from" : end];
  const [[x, y], [x1, y1]] = [at, other].map((square) => game.places[square] ?? game.places[at]);
  const { signs } = game.cell;
  show(
    layers.ghost,
    svg("line", { x1, y1: y1 + signs, x2: x, y2: y + signs }),
    svg("circle", { cx: x, cy: y + signs, r: 26 }),
  );
  const shade = shades.find((one) => one.at === at);
  const missed = shade?.missed.length ? ` It misses ${shade.missed.join(", ")}.` : "";
  byId("hint").textContent = shade
    ? `On ${at}, ${shade.name} is ${figure(shade.value)}.${missed}`
    : `On ${at}.`;
}

/** @type {(piece: Piece, end: string, game: Game) => Promise<void>} */
async function pickUp(piece, end, game) {
  /** @type {Held} */
  const own = (held = { piece, end, at: piece.entry[end], shades: [], game });
  showGhost(own);
  own.shades = (await ask("shades", { ...which(piece), end }).catch(() => ({ shades: [] }))).shades;
  if (held !== own) return;
  showShades(own);
  showGhost(own);
}

/** @param {Held} own */
const dropOf = ({ piece, end, at }) => ({ do: "change", ...which(piece), values: { [end]: at } });

/** Ask what a drop here would give, so that its figures show at once. @param {Held} own */
async function foresee(own) {
  if (own.isAsking) return;
  own.isAsking = true;
  while (held === own && own.at !== own.foreseen?.at) {
    const { at } = own;
    const answer = await ask("foresee", { edit: dropOf(own) }).catch(() => null);
    own.foreseen = { at, figures: answer?.figures ?? null };
  }
  own.isAsking = false;
}

/** @param {boolean} isKept */
function putDown(isKept) {
  if (!held) return;
  const [{ piece, end, at, foreseen }, drop] = [held, dropOf(held)];
  held = null;
  if (!isKept || at === piece.entry[end]) return render();
  focusAfter(end);
  edit(drop, "", foreseen?.at === at ? foreseen.figures : null);
}

/** @param {number | null} at */
function moveTo(at) {
  if (!held || at === null || at === held.at) return;
  showGhost(Object.assign(held, { at }));
  foresee(held);
}

/** @type {(event: KeyboardEvent, piece: Piece, end: string, game: Game) => void} */
function press(event, piece, end, game) {
  const arrow = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey) return;
  if (arrow) {
    if (!held) pickUp(piece, end, game);
    const [x, y] = game.places[held?.at ?? piece.entry[end]];
    moveTo(
      nearest(
        game,
        x,
        y,
        (dx, dy) => dx * arrow[0] + dy * arrow[1] > Math.abs(dx * arrow[1] + dy * arrow[0]),
      ),
    );
  } else if (event.key === "Enter" || event.key === " ") {
    if (held) putDown(true);
    else pickUp(piece, end, game);
  } else if (event.key === "Escape") putDown(false);
  else if (held) return;
  else if (event.key === "Delete" || event.key === "Backspace")
    edit({ do: "remove", ...which(piece) });
  else if (event.key.toLowerCase() === "p") edit({ do: "pin", ...which(piece), on: !piece.pinned });
  else return;
  event.preventDefault();
}

/** @type {(piece: Piece, end: string, game: Game) => SVGElement | null} */
function handle(piece, end, game) {
  const [x, y] = game.places[piece.entry[end]] ?? [];
  if (x === undefined) return null;
  const { from, to, at } = piece.entry;
  const where =
    end === "at" ? `on ${at}` : `from ${from} to ${to}, its ${end === "to" ? "exit" : "mouth"}`;
  // Ends that share a square lie side by side, so that each can be taken.
  const here = game.pieces.filter(({ entry }) =>
    [entry.from, entry.to, entry.at].includes(piece.entry[end]),
  );
  const aside = Math.min(36, 70 / here.length) * (here.indexOf(piece) - (here.length - 1) / 2);
  const hasPin = piece.pinned && end !== "to";
  const element = svg(
    "g",
    {
      class: `handle ${isSelected(piece) ? "selected" : ""}`,
      transform: `translate(${x + aside} ${y + game.cell.signs})`,
      tabindex: 0,
      role: "button",
      "aria-label": `${nounOf(piece)} ${where}${piece.pinned ? ", pinned" : ""}`,
      "data-key": `${piece.name} ${to} ${end}`,
      keydown: (/** @type {KeyboardEvent} */ event) => press(event, piece, end, game),
      focus: () => select(piece),
      blur: () => putDown(false),
      pointerdown: (/** @type {PointerEvent} */ event) => {
        if (event.button) return;
        element.setPointerCapture(event.pointerId);
        element.focus({ preventScroll: true });
        pickUp(piece, end, game);
      },
      pointermove: (/** @type {PointerEvent} */ event) => {
        if (!element.hasPointerCapture(event.pointerId)) return;
        const inverse = element.ownerSVGElement?.getScreenCTM()?.inverse();
        const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(inverse);
        moveTo(nearest(game, point.x, point.y));
      },
      pointerup: () => putDown(true),
      pointercancel: () => putDown(false),
    },
    svg("circle", { r: here.length > 1 ? 18 : end === "to" ? 24 : 30 }),
    hasPin &&
      svg(
        "g",
        { class: "pin", transform: "translate(27 -8)" },
        svg("circle", { r: 12 }),
        svg("path", { d: PIN }),
      ),
  );
  // A browser scrolls from any touch on an SVG's part, whatever its style says.
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  return element;
}

/** @param {Piece} piece */
function select(piece) {
  selection.which = which(piece);
  for (const one of /** @type {Iterable<SVGElement>} */ (
    /** @type {unknown} */ (layers.handles.children)
  )) {
    one.classList.toggle(
      "selected",
      one.dataset.key?.startsWith(`${piece.name} ${piece.entry.to} `),
    );
  }
  announce("selection");
}

/** @param {Game} game */
function showPicture(game) {
  shown = game.picture;
  byId("picture").className = Object.keys(game.places).length ? "" : "words";
  if (!shown) return show(byId("picture"), html("p", {}, "This game is too large for a picture."));
  const picture = drawing(shown);
  if (game.palette.length) picture.setAttribute("role", "group");
  picture.append(...Object.values(layers));
  show(byId("picture"), picture);
}

function render() {
  const { game, touched, game_file } = desk.view;
  byId("stage").classList.toggle("stale", !game);
  if (!game_file) byId("hint").textContent = "This game is a model. Edit its text, and search.";
  if (!game || held) return;
  show(layers.shades);
  show(layers.ghost);
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const key = layers.handles.contains(focused) && focused.dataset.key;
  if (game.picture !== shown) showPicture(game);
  selection.which = touched ?? selection.which;
  desk.view.touched = null;
  const ends = (/** @type {Piece} */ piece) => ("at" in piece.entry ? ["at"] : ["from", "to"]);
  layers.handles.replaceChildren();
  show(
    layers.handles,
    ...game.pieces.flatMap((piece) => ends(piece).map((end) => handle(piece, end, game))),
  );
  const wanted =
    touched && focusNext ? `${touched.name} ${touched.to ?? undefined} ${focusNext}` : key;
  if (touched) focusNext = "";
  const heir = /** @type {SVGElement | null} */ (
    wanted ? layers.handles.querySelector(`[data-key="${wanted}"]`) : null
  );
  heir?.focus({ preventScroll: true });
  byId("hint").textContent = game.pieces.length ? USUAL_HINT : "";
  announce("selection");
}

for (const [name, layer] of Object.entries(layers)) layer.setAttribute("class", name);
on("view", render);
