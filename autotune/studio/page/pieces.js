// The palette, and the form of the piece that is selected.

import { focusAfter, isSelected, nounOf, which } from "./board.js";
import { desk, edit, on } from "./desk.js";
import { byId, capital, field, html, show, tick } from "./dom.js";

/** @import { Piece } from "./types.js" */

const OF_A_PORTAL = { from: "From", to: "To", cost: "Cost", chance: "Chance" };
const OF_A_SQUARE = { money: "Money", miss_turns: "Turns missed", move: "Squares to move" };

/** @param {Piece} piece */
function form(piece) {
  const { entry } = piece;
  const change = (/** @type {object} */ values) => edit({ do: "change", ...which(piece), values });
  /** @type {(label: string, key: string, isText?: boolean) => HTMLElement} */
  const box = (label, key, isText) =>
    field(label, key, entry[key], (value) => change({ [key]: value }), isText);
  const fields =
    "at" in entry
      ? [
          box("On square", "at"),
          ...Object.entries(OF_A_SQUARE)
            .filter(([key]) => typeof entry[key] === "number")
            .map(([key, label]) => box(label, key)),
          entry.hold?.tries &&
            field("Tries", "tries", entry.hold.tries, (tries) =>
              change({ hold: { ...entry.hold, tries } }),
            ),
          box("Name", "name", true),
        ]
      : Object.entries(OF_A_PORTAL).map(([key, label]) => box(label, key));
  return html(
    "div",
    { class: "card" },
    html("h3", {}, capital(nounOf(piece))),
    html("div", { class: "fields" }, ...fields),
    "to" in entry &&
      tick("A player may decline it", "optional", entry.optional, (on) =>
        change({ optional: on || null }),
      ),
    html(
      "p",
      { class: "row spread" },
      tick("Pinned", "pinned", piece.pinned, (on) => edit({ do: "pin", ...which(piece), on })),
      html(
        "button",
        { "data-key": "remove", click: () => edit({ do: "remove", ...which(piece) }) },
        "Remove",
      ),
    ),
    !piece.species &&
      !desk.view.goal?.repairs &&
      html("small", {}, "A search can't move a piece with a name or several rules."),
  );
}

function render() {
  const { game } = desk.view;
  if (!game?.palette.length) return show(byId("pieces"));
  const selected = game.pieces.find(isSelected);
  const pinned = game.pieces.filter((piece) => piece.pinned).length;
  const buttons = game.palette.map(({ name, noun, is_portal }) => {
    const click = () => {
      focusAfter(is_portal ? "from" : "at");
      edit({ do: "add", species: name });
    };
    return html(
      "button",
      { "data-key": name, "data-species": name, click },
      capital(noun.replace(/ square$/, "").replace("-", " ")),
    );
  });
  show(
    byId("pieces"),
    html("h2", {}, "Add a piece"),
    html("div", { class: "palette" }, ...buttons),
    selected && form(selected),
    pinned > 0 &&
      html(
        "p",
        { class: "row spread faint" },
        `${pinned} of ${game.pieces.length} pieces pinned`,
        html("button", { click: () => edit({ do: "unpin all" }) }, "Unpin all"),
      ),
  );
}

on("selection", render);
