// What a search may place, and what it may vary.

import { withBound } from "./bounds.js";
import { desk, edit, on, setEntry, tidy } from "./desk.js";
import { button, byId, capital, html, show } from "./dom.js";
import { field, list, tick } from "./fields.js";
import { isLike } from "./selection.js";

/** @import { Game, Goal, Species, Table } from "./types.js" */
/** @typedef {(make: (old: any) => any) => Promise<boolean>} Change Of a part of the goal. */

const FIRST_AMOUNTS = [1, 5];
const SHORTEST = 3; // squares, of a ladder or a snake, until the designer says otherwise
const AMOUNTS = /** @type {Table} */ ({ squares: "Squares to move", turns: "Turns missed" });
const A_REPAIR =
  "This goal is a repair: a search makes the fewest changes to whatever isn't pinned.";
let offered = ""; // the value that the list shows

/** A range as a table, however the file has it. @type {(range: any) => Table} */
function asTable(range) {
  if (Array.isArray(range)) return { min: range[0], max: range[1] };
  return range?.constructor === Object ? range : { min: range, max: range };
}

/** An empty box takes the range away. @type {(range: any, end: string, given: any) => any} */
function withEnd(range, end, given) {
  if (given === null) return null;
  const changed = withBound({ min: given, max: given, ...tidy(asTable(range)) }, end, given);
  return range?.constructor === Object ? changed : [changed.min, changed.max];
}

/** @type {(label: string, range: any, change: Change) => HTMLElement} */
export function span(label, range, change) {
  if (range?.choices) return html("small", {}, `${label}: one of ${range.choices.join(", ")}`);
  const boxes = Object.entries({ min: `${label} from`, max: "to" }).map(([end, words]) =>
    field(words, end, asTable(range)[end], (given) => change((old) => withEnd(old, end, given))),
  );
  return html("div", { class: "fields", "data-key": label }, ...boxes);
}

/** If [place] has none, the board's pieces stay as they are. @type {(species: Species, onBoard: number) => Table[]} */
function wishesOf({ name, effect }, onBoard) {
  const given = desk.view.goal?.wishes[name].filter((wish) => wish.effect === effect);
  return given?.length ? given : [tidy({ effect, count: onBoard })];
}

/** A species' line of [place], with one entry changed or added. Null takes that away. */
/** @type {(name: string, old: Table, changed: Table | null) => Table | Table[] | null} */
function withWish(name, old, changed) {
  const given = desk.view.goal?.wishes[name] ?? [];
  const all = given.includes(old) ? given : [...given, old];
  const wishes = all.flatMap((one) => (one === old ? (changed ?? []) : one));
  return wishes.length > 1 ? wishes : (wishes[0] ?? null);
}

/** @type {(noun: string, where: any, change: Change) => HTMLElement} */
function whereBox(noun, where, change) {
  const set = (/** @type {string | null} */ squares) => change(() => squares);
  const kind = { isText: true, empty: "anywhere, or such as 5-20" };
  const box = field(`Squares for ${noun}`, "where", [where ?? []].flat().join(", "), set, kind);
  return html("div", { "data-key": "where" }, box);
}

/** What tells two entries of one species apart. @param {Table} wish */
function particulars({ optional, leave_on, deck }) {
  const all = [optional && "may be declined", leave_on && `freed by ${leave_on}`, deck];
  return all.some(Boolean) ? ` (${all.filter(Boolean).join(", ")})` : "";
}

/** One that hardly moves a pawn, or crosses the whole board, is seldom wanted. @param {Game} game */
function firstLengths(game) {
  const longest = Math.floor(Object.keys(game.places).length / 2);
  return longest > SHORTEST ? [SHORTEST, longest] : null;
}

/** @type {(species: Species, game: Game) => HTMLElement[]} */
function kinds(species, game) {
  const { name, noun, amount, is_portal, needs, effect } = species;
  const alike = game.pieces.filter((piece) => isLike(piece, species));
  const onBoard = alike.filter((piece) => piece.species).length;
  const named = alike.length - onBoard;
  const needed = {
    [amount]: amount && needs ? FIRST_AMOUNTS : null,
    deck: name === "cards" ? game.decks[0] : null,
  };
  return wishesOf(species, onBoard).map((wish, index) => {
    /** @type {(key: string) => Change} */
    const changeOf = (key) => (make) =>
      setEntry("place", name, () => {
        const wishes = wishesOf(species, onBoard);
        const old = wishes[index];
        const value = make(old[key]) ?? (key === "count" ? 0 : needed[key]);
        const changed = tidy({ count: 1, ...needed, ...old, [key]: value });
        const lengths = is_portal && old.count === 0 && firstLengths(game);
        if (lengths) changed.length ??= lengths;
        const isWanted = changed.count || onBoard || wishes.length > 1;
        return withWish(name, old, isWanted ? changed : null);
      });
    const [label, count] = [capital(noun) + particulars(wish), wish.count ?? 1];
    const ranges = count === 0 ? [] : [is_portal ? "length" : "", amount].filter(Boolean);
    return html(
      "div",
      { class: "slider kind", "data-key": `${name} ${effect ?? ""} ${index}` },
      typeof count === "number"
        ? field(label, "count", count, (value) => changeOf("count")(() => value))
        : span(label, count, changeOf("count")),
      !index &&
        named > 0 &&
        html("small", {}, `Besides ${named} with a name, which a search leaves alone.`),
      ...ranges.map((key) => span(AMOUNTS[key] ?? capital(key), wish[key], changeOf(key))),
      Boolean(effect) && count !== 0 && whereBox(noun, wish.where, changeOf("where")),
    );
  });
}

/** @type {(path: string, other: string) => boolean} */
const overlap = (path, other) => `${path}.`.startsWith(`${other}.`) || other.startsWith(`${path}.`);

/** @type {(path: string, goal: Goal) => HTMLElement} */
function varied(path, goal) {
  const range = goal.vary[path];
  const pinned = goal.pinned[path];
  /** @type {Change} */
  const change = (make) => setEntry("vary", path, (old) => make(old) ?? old);
  return html(
    "div",
    { class: "card", "data-key": path },
    html("h3", {}, goal.labels[path]),
    typeof range !== "string" && span("Anywhere", range, change),
    html(
      "p",
      { class: "row spread" },
      tick(pinned === "part" ? "Pinned in part" : "Pinned", pinned !== "none", (on) =>
        edit({ do: "pin value", path, on }),
      ),
      button("Remove", () => setEntry("vary", path, () => null)),
    ),
  );
}

/** The values that don't vary yet. @type {(game: Game, goal: Goal) => HTMLElement | null} */
function offers(game, goal) {
  const columns = (desk.view.tables?.grids ?? []).flatMap(({ name, columns }) =>
    columns.flatMap(({ heading, varied }) => {
      if (!varied) return [];
      const varies_as = { [varied.path]: varied.first_range };
      return { path: varied.path, varied_name: `The column “${heading}” of ${name}`, varies_as };
    }),
  );
  const free = [...columns, ...game.sliders].filter(
    ({ path }) => !Object.keys(goal.vary).some((other) => overlap(path, other)),
  );
  if (!free.length) return null;
  const names = Object.fromEntries(free.map(({ path, varied_name }) => [path, varied_name]));
  const add = () => {
    const slider = free.find(({ path }) => path === offered) ?? free[0];
    const [[path, range]] = Object.entries(slider.varies_as);
    setEntry("vary", path, () => range);
  };
  const choices = list("A value to vary", names, offered, (path) => void (offered = path));
  return html("p", { class: "row", "data-key": "offers" }, choices, button("Let it vary", add));
}

function render() {
  const { game, goal } = desk.view;
  if (!game || !goal || byId("allow").hidden) return;
  if (goal.repairs) return show(byId("allow"), html("p", {}, A_REPAIR));
  show(
    byId("allow"),
    game.palette.length > 0 && html("h2", {}, "How many pieces, with those on the board"),
    ...game.palette.flatMap((species) => kinds(species, game)),
    html("h2", { "data-key": "values" }, "Values that may vary"),
    ...Object.keys(goal.vary).map((path) => varied(path, goal)),
    offers(game, goal),
  );
}

on("view", render);
on("tab", render);
