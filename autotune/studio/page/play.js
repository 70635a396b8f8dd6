// Playing one game by hand.

import { ask, tell } from "./api.js";
import { desk, on } from "./desk.js";
import { button, byId, capital, html, show, svg } from "./dom.js";
import { rounded } from "./numbers.js";
import { layers } from "./picture.js";

/** @import { Moment } from "./types.js" */

const SEAT_COLOURS = 4;
const PAWN = { radius: 18, apart: 22, below: 22, numberBelow: 7 }; // in the picture's units
/** @type {Moment | null} */
let moment = null;
let [playedText, isWaiting] = ["", false];

function showPawns() {
  const places = byId("play").hidden ? [] : (moment?.places ?? []);
  const pawns = places.map((at, seat) => {
    const [x, y] = (at !== null && desk.view.game?.places[at]) || [];
    if (x === undefined || y === undefined) return null;
    const shift =
      PAWN.apart * ((seat % SEAT_COLOURS) - (Math.min(places.length, SEAT_COLOURS) - 1) / 2);
    const attributes = {
      class: `pawn seat${seat % SEAT_COLOURS}`,
      transform: `translate(${x + shift} ${y + PAWN.below})`,
    };
    return svg(
      "g",
      attributes,
      svg("circle", { r: PAWN.radius }),
      svg("text", { y: PAWN.numberBelow }, String(seat + 1)),
    );
  });
  show(layers.pawns, ...pawns);
}

/** @param {Moment} now */
function advise({ options, worths, best, aim }) {
  const lines = options.map((option, index) =>
    html("li", {}, `${capital(option)}: ${rounded(worths[index], Math.round)}`),
  );
  const alone = moment && moment.places.length > 1 ? ", for a pawn that is alone," : "";
  const words = `Best play${alone} takes ${best.map((index) => options[index]).join(" or ")}. ${capital(aim)}:`;
  show(
    byId("advice"),
    html(
      "div",
      { class: "card" },
      ...(best.length
        ? [words, html("ul", {}, ...lines)]
        : ["Best play is out of reach for this game."]),
    ),
  );
}

/** @param {{option?: number, anew?: boolean, look?: boolean}} given */
async function go(given) {
  if (isWaiting) return;
  isWaiting = true;
  const isWhole = given.anew || given.look; // its lines are all of the log
  if (isWhole) playedText = desk.view.texts.game;
  /** @type {Moment | undefined} */
  const now = await ask("play", given).catch(tell);
  isWaiting = false;
  moment = now ?? null;
  if (isWhole) show(byId("log"));
  byId("log").prepend(...(now?.lines ?? []).map((line) => html("li", {}, line)).reverse());
  render();
}

function render() {
  const now = moment;
  const whose = now && (now.places.length > 1 || now.seat > 1) ? ` for seat ${now.seat}` : "";
  const moves = !now?.seat ? [] : now.options.length ? now.options.map(capital) : [`Roll${whose}`];
  show(
    byId("moves"),
    ...moves.map((words, option) =>
      button(words, () => go({ option }), { class: "strong", "data-key": `move ${option}` }),
    ),
    now && now.options.length > 0 && button("Advice", () => advise(now)),
    button("New game", () => go({ anew: true }), { "data-key": moves.length ? "anew" : "move 0" }),
  );
  show(byId("advice"));
  show(byId("standing"), ...(now?.standing ?? []).map((line) => html("li", {}, capital(line))));
  showPawns();
}

function refresh() {
  if (playedText !== desk.view.texts.game) moment = null;
  if (!byId("play").hidden && !moment && desk.view.game) go({ look: true });
  showPawns();
}

on("tab", refresh);
on("view", refresh);
