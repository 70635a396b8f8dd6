// What a search may place, and what it may vary.

import { desk, edit, on, setEntry, tidy } from "./desk.js";
import { byId, capital, field, html, show, tick } from "./dom.js";
import { labelOf } from "./sliders.js";

/** @import { Game, Goal, Species, Table } from "./types.js" */

const FIRST_AMOUNTS = [1, 5];

/** The two ends of a range, however the file has it. @type {(range: any) => any[]} */
const endsOf = (range) =>
  Array.isArray(range) ? range : range?.min === undefined ? [range, range] : [range.min, range.max];

/** @type {(label: string, key: string, range: any, change: (range: any) => void) => HTMLElement} */
function span(label, key, range, change) {
  if (range?.choices)
    return html("small", {}, `${label}: one of ${range.choices.map(String).join(", ")}`);
  const ends = endsOf(range);
  const boxes = [`${label} from`, "to"].map((words, index) =>
    field(words, `${key} ${index}`, ends[index], (given) => {
      // The other end gives way, so that the two can be typed in either order.
      const other = ends[1 - index] ?? given;
      const [min, max] = index
        ? [other > given ? given : other, given]
        : [given, other < given ? given : other];
      change(
        given === null ? null : range?.min === undefined ? [min, max] : { ...range, min, max },
      );
    }),
  );
  return html("div", { class: "fields" }, ...boxes);
}

/** @type {(species: Species, game: Game, goal: Goal) => HTMLElement[]} */
function kinds({ name, noun, amount, is_portal, needs }, game, goal) {
  const given = goal.place[name];
  const isList = Array.isArray(given) && given.every((one) => typeof one === "object");
  /** @type {Table[]} */
  const wishes = isList ? given : [given?.constructor === Object ? given : { count: given ?? 0 }];
  return wishes.map((wish, index) => {
    const set = (/** @type {Table} */ more) => {
      const needed = {
        [amount]: amount && needs ? FIRST_AMOUNTS : null,
        deck: name === "cards" ? game.decks[0] : null,
      };
      const changed = tidy({ ...needed, ...wish, ...more });
      setEntry(
        "place",
        name,
        isList ? wishes.with(index, changed) : changed.count ? changed : null,
      );
    };
    const [key, count] = [`${name} ${index}`, wish.count ?? 1];
    const counted =
      typeof count === "number"
        ? field(capital(noun), key, count, (value) => set({ count: value ?? 0 }))
        : span(capital(noun), key, count, (value) => set({ count: value ?? 0 }));
    const ranges = [is_portal && "length", amount].filter(
      (one) => typeof one === "string" && one && count !== 0,
    );
    return html(
      "div",
      { class: "slider kind" },
      counted,
      ...ranges.map((one) =>
        span(capital(String(one)), `${key} ${one}`, wish[String(one)], (value) =>
          set({ [String(one)]: value }),
        ),
      ),
    );
  });
}

/** @type {(path: string, goal: Goal) => HTMLElement} */
function varied(path, goal) {
  const range = goal.vary[path];
  return html(
    "div",
    { class: "card" },
    html("h3", {}, labelOf(path)),
    typeof range !== "string" &&
      span("Anywhere", path, range, (value) => setEntry("vary", path, value)),
    html(
      "p",
      { class: "row spread" },
      tick("Pinned", `${path} pin`, goal.pins.includes(path), (on) =>
        edit({ do: "pin value", path, on }),
      ),
      html("button", { click: () => setEntry("vary", path, null) }, "Remove"),
    ),
  );
}

function render() {
  const { game, goal } = desk.view;
  if (!game || !goal || byId("leeway").hidden) return;
  if (goal.repairs) {
    return show(
      byId("leeway"),
      html(
        "p",
        {},
        "This goal is a repair: a search makes the fewest changes to whatever isn't pinned.",
      ),
    );
  }
  const isTaken = (/** @type {string} */ path) =>
    Object.keys(goal.vary).some(
      (one) => `${path}.`.startsWith(`${one}.`) || one.startsWith(`${path}.`),
    );
  const offers = Object.fromEntries(
    game.sliders.flatMap((one) => (isTaken(one.path) ? [] : Object.entries(one.varies_as))),
  );
  const options = Object.keys(offers).map((path) => html("option", { value: path }, labelOf(path)));
  const list = html("select", { "aria-label": "A value to vary", "data-key": "offer" }, ...options);
  const add = html(
    "button",
    { "data-key": "vary", click: () => setEntry("vary", list.value, offers[list.value]) },
    "Let it vary",
  );
  show(
    byId("leeway"),
    game.palette.length > 0 && html("h2", {}, "How many pieces, with those on the board"),
    ...game.palette.flatMap((species) => kinds(species, game, goal)),
    html("h2", {}, "Values that may vary"),
    ...Object.keys(goal.vary).map((path) => varied(path, goal)),
    options.length > 0 && html("p", { class: "row" }, list, add),
  );
}

on("view", render);
on("tab", render);
