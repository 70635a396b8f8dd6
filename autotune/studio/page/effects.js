// The form for a board's effects, and for the counters and numbers that they read.

import { addPiece } from "./board.js";
import { desk, edit, on } from "./desk.js";
import { button, byId, html, show } from "./dom.js";
import { field, list } from "./fields.js";
import { signOf } from "./selection.js";
import { openTab } from "./tabs.js";

/** @import { Effect, EffectsForm, NamedValue } from "./types.js" */

const TABLES = {
  "players.counters": "a counter for each player",
  counters: "one counter for the game",
  numbers: "a fixed number",
};
const ABOUT = "An effect is a rule of your own, for a square or a card.";
const UNREADABLE = "The game's text can't be read. Mend it in Text.";
const DEEPEST = 3; // of the indents that studio.css has for a printed step

/** By the effect's name: the place of the card that its list shows. */
const picked = /** @type {Map<string, string>} */ (new Map());

/** Gives the words of its refusal, for the box to show. @param {object | (() => object)} given */
async function editOrRefusal(given) {
  let refusal;
  await edit(given, { refused: (words) => (refusal = words) });
  return refusal;
}

/** The game's fault, if it is about this key. @param {string} key */
function slip(key) {
  const faults = [...desk.view.faults, desk.figures?.fault];
  const own = faults.find((one) => one?.text === "game" && one.key === key);
  const words = own ? `${own.in_its_box}\n${own.fix}` : "";
  return html("div", { class: "slip", role: "alert", "data-key": key, hidden: !own }, words);
}

/** @type {(effect: Effect, form: EffectsForm) => HTMLElement[]} */
function cards({ name }, form) {
  /** @type {(deck: string, card: number | null, effect: string) => Promise<boolean>} */
  const give = (deck, card, effect) => edit({ do: "card", deck, card, effect });
  const decks = desk.view.game?.decks ?? [];
  const offers = [
    ...form.cards.filter(({ effect }) => !effect),
    ...decks.map((deck) => ({ deck, card: null, words: "a new card" })),
    ...(decks.length ? [] : [{ deck: "", card: null, words: "a new card, in a new deck" }]),
  ];
  const words = offers.map(({ deck, words }) => (deck ? `${deck}: ${words}` : words));
  const giveToPicked = () => {
    const { deck, card } = offers[Number(picked.get(name))] ?? offers[0];
    picked.delete(name);
    give(deck, card, name);
  };
  const own = form.cards.filter(({ effect }) => effect === name);
  return [
    ...own.map(({ deck, card, words }) =>
      html(
        "p",
        { class: "row spread", "data-key": `${deck} ${card}` },
        html("span", {}, `In the deck ${deck}: ${words}`),
        button("Take it off", () => give(deck, card, "")),
      ),
    ),
    html(
      "p",
      { class: "row giving", "data-key": "giving" },
      list(
        "A card",
        Object.fromEntries(words.entries()),
        picked.get(name) ?? "0",
        (index) => void picked.set(name, index),
      ),
      button("Give it to this card", giveToPicked),
    ),
  ];
}

/** @param {Effect} effect */
function printed({ words, printed }) {
  const isAsTyped = printed.length === 1 && printed[0].text === words;
  if (isAsTyped || !printed.length) return null;
  const lines = printed.map(({ text, depth }) =>
    html("p", { "data-depth": Math.min(depth, DEEPEST) }, text),
  );
  return html("div", { class: "printed faint", "data-key": "printed" }, "As printed:", ...lines);
}

/**
 * It goes by its place in the list, so that it keeps the focus when it is renamed.
 * @type {(effect: Effect, index: number, form: EffectsForm) => HTMLElement}
 */
function card(effect, index, form) {
  const name = () => desk.view.effects?.effects[index]?.name ?? effect.name;
  const rename = (/** @type {string | null} */ to) =>
    editOrRefusal(() => ({ do: "rename effect", name: name(), to: to ?? "" }));
  const write = (/** @type {string} */ key) => (/** @type {string | null} */ text) =>
    editOrRefusal(() => ({ do: "effect", name: name(), key, text: text ?? "" }));
  const offer = desk.view.game?.palette.find((one) => one.effect === effect.name);
  const where = effect.squares ? `On ${effect.squares}` : "On no square";
  return html(
    "div",
    { class: "card effect", role: "group", "aria-label": effect.name, "data-key": String(index) },
    html(
      "div",
      { class: "named" },
      html("span", { class: "sign" }, offer && signOf(offer)),
      field("Name", "name", effect.name, rename, { isText: true }),
    ),
    field("Words, for the players", "words", effect.words, write("words"), {
      isText: true,
      empty: "If there are none, the rule is put into words",
    }),
    slip(effect.keys.words),
    field("Rule", "do", effect.do, write("do"), { isText: true, isRule: true }),
    slip(effect.keys.do),
    printed(effect),
    html(
      "p",
      { class: "row", "data-key": "squares" },
      html("span", { class: "faint" }, offer ? where : ""),
      button("Put it on a square", () => addPiece({ name: "effects", effect: name() })),
      button("Remove the effect", () => edit(() => ({ do: "remove effect", name: name() }))),
    ),
    ...(offer ? cards(effect, form) : []),
  );
}

/** @param {NamedValue} named */
function valueRow({ table, name, value, key }) {
  const set = (/** @type {object} */ given) =>
    editOrRefusal({ do: "named value", table, name, value: null, ...given });
  const label = table === "numbers" ? name : `${name}, at the start`;
  const box =
    typeof value === "object"
      ? html("small", {}, `${name} has several values. Change them in Text.`)
      : field(label, "value", value, (value) => set({ value }));
  return html(
    "div",
    { "data-key": `value ${name}` },
    html(
      "div",
      { class: "named-value" },
      box,
      list(`What ${name} is`, TABLES, table, (table) => set({ table })),
      button("Remove", () => edit({ do: "remove name", name }), { "aria-label": `Remove ${name}` }),
    ),
    slip(key),
  );
}

/** @param {EffectsForm} form */
function newNames({ has_players }) {
  /** @type {(label: string, table: string, empty: string) => HTMLElement} */
  const box = (label, table, empty) => {
    const add = (/** @type {string | null} */ name) =>
      name ? editOrRefusal({ do: "new name", table, name }) : undefined;
    return field(label, label, "", add, { isText: true, empty });
  };
  return html(
    "div",
    { class: "fields", "data-key": "new names" },
    box("Add a counter", has_players ? "players.counters" : "counters", "its name, such as keys"),
    box("Add a number", "numbers", "its name, such as price"),
  );
}

/** @type {(index: number, box: string) => void} */
function focusOn(index, box) {
  const own = byId("effects").querySelectorAll(".effect")[index];
  own?.scrollIntoView({ block: "nearest" });
  const input = own?.querySelector(`[data-key=${box}] > :last-child`);
  input?.focus();
  if (box === "name") input?.select();
}

/** @param {string} name */
export function openEffect(name) {
  openTab("effects");
  focusOn(desk.view.effects?.effects.findIndex((one) => one.name === name) ?? -1, "words");
}

async function addEffect() {
  if (await edit({ do: "new effect" }))
    focusOn((desk.view.effects?.effects.length ?? 0) - 1, "name");
}

function render() {
  const { effects: form, game } = desk.view;
  if (form || game) byId("tab-effects").hidden = !form;
  if (byId("effects").hidden) return;
  if (!form) return show(byId("effects"), html("p", { class: "faint" }, UNREADABLE));
  const manual = { href: "manual/effects.md", target: "_blank", rel: "noopener" };
  show(
    byId("effects"),
    html("p", { class: "faint" }, `${ABOUT} `, html("a", manual, "What a rule can say")),
    ...form.effects.map((effect, index) => card(effect, index, form)),
    html("p", { class: "row", "data-key": "new" }, button("New effect", addEffect)),
    html("h2", {}, "Counters and numbers, which rules can use by name"),
    ...form.values.map(valueRow),
    newNames(form),
  );
}

on("figures", render);
on("tab", render);
