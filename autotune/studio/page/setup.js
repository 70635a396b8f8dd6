// The form for the game as a whole.

import { desk, edit, on } from "./desk.js";
import { byId, html, show } from "./dom.js";
import { field, list } from "./fields.js";

/** @param {import("./types.js").Setting} setting */
function row({ path, label, kind, value, empty, choices }) {
  const change = (/** @type {any} */ value) => edit({ do: "setup", path, value });
  if (kind !== "choice")
    return field(label, path, value, change, { isText: kind === "text", empty });
  const words = html("span", {}, label);
  return html(
    "label",
    { class: "field", "data-key": path },
    words,
    list(label, choices, value, change),
  );
}

function render() {
  const { game } = desk.view;
  if (!game || desk.waiting || byId("setup").hidden) return;
  const next = game.palette.length
    ? "Next, add pieces in Edit. Or add a goal, say in Allow how many pieces you want, and press Tune."
    : "Its numbers are in Edit, and the rest of it is in Text.";
  show(byId("setup"), ...game.setup.map(row), html("p", { class: "faint" }, next));
}

on("view", render);
on("tab", render);
