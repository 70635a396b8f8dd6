// Playing one game, against other people or the game's own players.

import { ask, Refused, tell } from "./api.js";
import { announce, desk, on } from "./desk.js";
import { button, byId, capital, html, show, svg } from "./dom.js";
import { layers } from "./picture.js";
import { cardTable, faceParts } from "./play-cards.js";
import { recalled, remember } from "./storage.js";

/** @import { Moment } from "./types.js" */

const SEAT_COLOURS = 4;
const PAWN = { radius: 18, apart: 22, below: 22, numberBelow: 7 }; // in the picture's units
const FEW_OPTIONS = 5; // each gets a row of its own
const PERSON = "A person";
/** @type {Moment | null} */
let moment = null;
let playedText = "";
let isWaiting = false;
let queue = Promise.resolve(); // requests take turns, so that their answers come in order
let wantsAdvice = recalled("advice") === "on";
/**
 * Who was asked for, by seat, with null for a person. None stands for the usual table.
 * @type {(string | null)[]}
 */
let seats = [];

/** A table's cells may lie in a sheet, and not in the game's text. */
function gameAsWritten() {
  const cells = desk.view.tables?.grids.map((grid) => grid.rows.flat().map((cell) => cell.text));
  return JSON.stringify([desk.view.texts.game, cells]);
}

/** @param {number} seat from 1 */
const colourOf = (seat) => `seat${(seat - 1) % SEAT_COLOURS}`;

/** @param {number} seat */
const token = (seat) => html("span", { class: `token ${colourOf(seat)}` }, String(seat));

function showPawns() {
  const places = byId("play").hidden ? [] : (moment?.places ?? []);
  const pawns = places.map((at, index) => {
    const [x, y] = (at !== null && desk.view.game?.places[at]) || [];
    if (x === undefined || y === undefined) return null;
    const shift =
      PAWN.apart * ((index % SEAT_COLOURS) - (Math.min(places.length, SEAT_COLOURS) - 1) / 2);
    const attributes = {
      class: `pawn ${colourOf(index + 1)}`,
      transform: `translate(${x + shift} ${y + PAWN.below})`,
    };
    return svg(
      "g",
      attributes,
      svg("circle", { r: PAWN.radius }),
      svg("text", { y: PAWN.numberBelow }, String(index + 1)),
    );
  });
  show(layers.pawns, ...pawns);
}

function showCards() {
  const parts = moment && !byId("play").hidden ? cardTable(moment, token) : [];
  byId("card-table").hidden = !parts.length;
  show(byId("card-table"), ...parts);
}

/** @param {{option?: number, anew?: boolean, look?: boolean}} given */
function go(given) {
  // A second click must not land on a choice that hasn't been seen yet.
  if (isWaiting && given.option !== undefined) return;
  if (given.anew || given.look) playedText = gameAsWritten();
  if (isWaiting && desk.learning) ask("stop_play").catch(tell);
  queue = queue.then(() => answer(given)).catch(tell);
}

/** @param {object} given */
async function answer(given) {
  const asked = seats;
  const wasGoing = moment?.seat;
  isWaiting = true;
  byId("prompt").classList.add("working");
  showNote();
  try {
    moment = await ask("play", { ...given, seats, advice: wantsAdvice });
    if (seats === asked) seats = moment?.seats.map((seat) => seat.player) ?? [];
  } catch (error) {
    // The log stays, since it shows how the game came to a fault.
    const prompt = error instanceof Refused ? error.message : "";
    moment = moment && { ...moment, seat: 0, is_covered: false, options: [], note: "", prompt };
    throw error;
  } finally {
    isWaiting = false;
    byId("prompt").classList.remove("working");
    render();
    if (!wasGoing || !moment?.seat || !("option" in given)) announce("played");
  }
}

/** @type {(now: Moment, index: number) => HTMLElement} */
function playerList(now, index) {
  const players = [{ style: null, words: PERSON }, ...now.players];
  /** @param {any} event */
  const change = (event) => {
    const picked = players[event.currentTarget.selectedIndex].style;
    seats = seats.map((player, other) => (other === index ? picked : player));
    go({ anew: true });
  };
  const choices = players.map(({ style, words }) =>
    html("option", { selected: style === now.seats[index].player }, words),
  );
  return html("select", { change, "aria-label": `Who plays seat ${index + 1}` }, ...choices);
}

/** @param {Moment} now */
function seatRows(now) {
  return now.seats.map((seat, index) =>
    html(
      "li",
      { "aria-current": now.seats.length > 1 && now.seat === index + 1 && "true" },
      token(index + 1),
      playerList(now, index),
      html("b", {}, capital(seat.standing), seat.team && html("small", {}, ` (${seat.team})`)),
    ),
  );
}

/** @param {Moment} now */
function moveButtons(now) {
  if (!now.seat) return [];
  if (now.is_covered) {
    // The second half of the last person's double click must not show the next one's cards.
    const click = (/** @type {MouseEvent} */ event) => event.detail < 2 && go({ option: 0 });
    return [html("button", { click, class: "strong", "data-key": "uncover" }, now.press)];
  }
  if (!now.options.length) {
    return [button(now.press, () => go({ option: 0 }), { class: "strong", "data-key": "move 0" })];
  }
  return now.options.map((words, option) =>
    html(
      "button",
      {
        click: () => go({ option }),
        class: now.best.includes(option) ? "option best" : "option",
        "data-key": `move ${option}`,
      },
      html("b", {}, capital(words)),
      ...(now.faces[option] ? faceParts(now.faces[option]) : []),
      now.costs[option] && html("small", {}, now.costs[option]),
      now.advice[option] && html("span", { class: "worth" }, now.advice[option]),
    ),
  );
}

function toggleAdvice() {
  wantsAdvice = !wantsAdvice;
  remember("advice", wantsAdvice ? "on" : "off");
  go({ look: true });
}

/** The newest comes first. @param {Moment} now */
function logRows(now) {
  /** @param {{words: string, is_new: boolean}} line */
  const paragraph = (line) => html("p", { class: line.is_new && "new" }, line.words);
  const rows = now.log.map((turn) =>
    html(
      "li",
      { "data-key": turn.number },
      now.seats.length > 1 && turn.number
        ? token(turn.seat)
        : html("small", {}, turn.number ? `Turn ${turn.number}` : "Start"),
      html("div", {}, ...turn.lines.map(paragraph).reverse()),
    ),
  );
  return rows.reverse();
}

function showNote() {
  show(byId("advice"), (isWaiting && desk.learning) || moment?.note);
}

function render() {
  const now = moment;
  const moves = now ? moveButtons(now) : [];
  const hadFocus = byId("moves").contains(document.activeElement);
  show(byId("seats"), ...(now ? seatRows(now) : []));
  show(byId("standing"), now?.shared);
  show(byId("prompt"), now?.prompt);
  show(byId("moves"), ...moves);
  byId("moves").classList.toggle("many", moves.length > FEW_OPTIONS);
  showNote();
  byId("advise").hidden = !now?.options.length;
  byId("advise").setAttribute("aria-pressed", wantsAdvice);
  show(byId("log"), ...(now ? logRows(now) : []));
  showPawns();
  showCards();
  // The keys can play a whole game, though the button that was pressed has gone.
  if (hadFocus && !byId("moves").contains(document.activeElement)) {
    // Nor must a key that is still held down show the next person's cards.
    const next = now?.is_covered ? byId("prompt") : byId("moves").firstChild;
    (next ?? byId("new-game")).focus();
  }
}

function refresh() {
  if (playedText !== gameAsWritten()) {
    moment = null;
    render();
  }
  const isOpen = !byId("play").hidden && desk.view.game;
  if (isOpen && !moment && !(isWaiting && playedText === gameAsWritten())) go({ look: true });
  showPawns();
  showCards();
}

byId("advise").addEventListener("click", toggleAdvice);
byId("new-game").addEventListener("click", () => go({ anew: true }));
on("learning", showNote);
on("tab", refresh);
on("view", refresh);
