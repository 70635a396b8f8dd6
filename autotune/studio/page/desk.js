// The draft as the page knows it, and the order of its edits. The other modules listen here.

import { ask, Refused, tab, tell } from "./api.js";
import { toast } from "./dom.js";
import { commitBoxes } from "./fields.js";

/** @import { Figures, Playtests, Table, View } from "./types.js" */
/**
 * @typedef {object | (() => object | null)} Given A function is called when its turn comes, so that
 *   it can build on the edits before it. If it gives null, nothing is sent.
 * @typedef {object} More
 * @property {string} [group] Its edits in a row are undone together, as those of one slide.
 * @property {Figures | null} [foreseen] The figures that it will give, if the server has said.
 * @property {(view: View) => void} [made] Is called before the new view is shown.
 * @property {(words: string) => void} [refused] Shows a refusal, which is otherwise a toast.
 */

export const desk = {
  view: /** @type {View} */ (/** @type {unknown} */ (null)),
  /** Null while they are being worked out, so that an old answer never passes for current. */
  figures: /** @type {Figures | null} */ (null),
  playtests: /** @type {Playtests | null} */ (null),
  waiting: 0,
  /** How far strong play has come, while it learns the game. */
  learning: "",
};

const events = new EventTarget();

/**
 * "view", "figures", "playtests" and "learning" follow those fields; "edit" comes as one is sent,
 * and "edited" when it is made; "played" comes as a game begins or ends.
 * @type {(name: string, listener: () => void) => void}
 */
export const on = (name, listener) => events.addEventListener(name, listener);

/** @param {string} name */
export const announce = (name) => events.dispatchEvent(new Event(name));

let asked = 0;

/** @returns {Promise<void>} */
async function findFigures() {
  const { view } = desk;
  if (!view.game || !view.goal) return;
  const own = ++asked;
  /** @type {Figures} */
  const figures = await ask("figures").catch((error) => ({
    revision: view.revision,
    fault: error.fault,
  }));
  if (own !== asked || desk.waiting || figures.revision !== desk.view.revision) return;
  if (figures.is_learning) return findFigures();
  desk.figures = figures;
  announce("figures");
}

/** @param {string} words */
export function noteLearning(words) {
  if (words === desk.learning) return;
  desk.learning = words;
  announce("learning");
}

/** @type {(view: View, isEdited?: boolean) => void} */
export function receive(view, isEdited = false) {
  if (view.revision !== desk.view?.revision) desk.figures = null;
  if (!desk.waiting && view.figures?.revision === view.revision) desk.figures = view.figures;
  desk.view = view;
  tab.revision = view.revision;
  if (isEdited) announce("edited"); // first, so that a re-tune runs while the picture is drawn
  announce("view");
  announce("figures");
  if (!desk.figures && !desk.waiting) findFigures();
}

let queue = Promise.resolve(false);

/**
 * Requests that change the draft go one at a time. Gives whether it was made.
 * @type {(name: string, given?: Given, more?: More) => Promise<boolean>}
 */
export function change(name, given = {}, { foreseen = null, made, refused } = {}) {
  desk.figures = !desk.waiting && foreseen?.revision === desk.view.revision ? foreseen : null;
  desk.waiting++;
  announce("figures");
  const send = async () => {
    let [view, isMade] = [desk.view, false];
    try {
      const body = typeof given === "function" ? given() : given;
      if (body) [view, isMade] = [await ask(name, body), true];
      if (isMade) made?.(view);
    } catch (error) {
      if (refused && error instanceof Refused) refused(error.message);
      else tell(error);
      view = await ask("view").catch(() => view); // another tab may have changed it
    } finally {
      desk.waiting--;
    }
    desk.figures = null;
    receive(view, isMade && name === "edit");
    return isMade;
  };
  return (queue = queue.then(send, send));
}

/** @type {Map<string, object>} */
const latest = new Map();

/**
 * Of the edits of one group that wait in line, only the last is sent.
 * @type {(given: Given, more?: More) => Promise<boolean>}
 */
export function edit(given, more = {}) {
  announce("edit");
  const { group = "" } = more;
  latest.set(group, given);
  const body = () => {
    if (group && latest.get(group) !== given) return null;
    const edit = typeof given === "function" ? given() : given;
    return edit && { edit, group };
  };
  return change("edit", body, more);
}

/** Wait until the server has all that was typed. False if some of it was refused. */
export async function settled() {
  const refused = commitBoxes();
  if (refused) {
    refused.focus();
    toast("Mend that box first, or press Escape in it.");
    return false;
  }
  let isMade = true;
  while (desk.waiting) isMade = await queue;
  return isMade;
}

/**
 * One line of the goal. `make` gives it from the one that the goal has by then.
 * @type {(table: "goals" | "place" | "vary", name: string, make: (old: any) => any) => Promise<boolean>}
 */
export const setEntry = (table, name, make) =>
  edit(() => ({ do: "entry", table, name, value: make(desk.view.goal?.[table][name]) }));

/** Without its empty keys. @param {Table} table */
export const tidy = (table) =>
  Object.fromEntries(Object.entries(table).filter(([, value]) => value != null));
