// The picture of the game, and the layers that lie over it.

import { desk, on } from "./desk.js";
import { byId, html, svg } from "./dom.js";

/** @import { Game } from "./types.js" */

export const layers = { shades: svg("g"), handles: svg("g"), ghost: svg("g"), pawns: svg("g") };
const drawn = svg("g");
// It stays on the page, so that a handle keeps the focus when the picture under it changes.
export const frame = /** @type {SVGSVGElement} */ (svg("svg", {}, drawn, ...Object.values(layers)));
const tooLarge = html("p", { hidden: true }, "This game is too large for a picture.");
let shown = /** @type {string | null} */ (null);

/** @param {Game} game */
function showPicture(game) {
  shown = game.picture;
  byId("picture").className = Object.keys(game.places).length ? "" : "words";
  tooLarge.hidden = Boolean(shown);
  frame.toggleAttribute("hidden", !shown);
  if (!shown) return;
  const picture = new DOMParser().parseFromString(shown, "image/svg+xml").documentElement;
  for (const { name, value } of picture.attributes) {
    if (!["width", "height", "xmlns"].includes(name)) frame.setAttribute(name, value);
  }
  if (game.palette.length) frame.setAttribute("role", "group");
  drawn.replaceChildren(...picture.childNodes);
}

function render() {
  const { game, game_file } = desk.view;
  byId("stage").classList.toggle("stale", !game);
  if (!game_file) byId("hint").textContent = "This goal has no picture. Edit its text, and search.";
  if (game && game.picture !== shown) showPicture(game);
}

for (const [name, layer] of Object.entries(layers)) layer.setAttribute("class", name);
byId("picture").append(frame, tooLarge);
on("view", render);
