// The draft as the page knows it, and the order of its edits. The other modules listen here.

import { ask, tell } from "./api.js";

/** @import { Figures, View } from "./types.js" */

export const desk = {
  view: /** @type {View} */ (/** @type {unknown} */ (null)),
  /** Null while they are being worked out, so that an old answer never passes for current. */
  figures: /** @type {Figures | null} */ (null),
  waiting: 0,
};

const events = new EventTarget();

/**
 * "view" and "figures" follow those fields; "edit" comes as one is sent, and "edited" when it is made.
 * @type {(name: string, listener: () => void) => void}
 */
export const on = (name, listener) => events.addEventListener(name, listener);

/** @param {string} name */
export const announce = (name) => events.dispatchEvent(new Event(name));

let asked = 0;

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
  desk.figures = figures;
  announce("figures");
}

/** @type {(view: View, isEdited?: boolean) => void} */
export function receive(view, isEdited = false) {
  if (view.revision !== desk.view?.revision) desk.figures = null;
  if (!desk.waiting && view.figures?.revision === view.revision) desk.figures = view.figures;
  desk.view = view;
  if (isEdited) announce("edited"); // first, so that a re-tune runs while the picture is drawn
  announce("view");
  announce("figures");
  if (!desk.figures && !desk.waiting) findFigures();
}

let queue = Promise.resolve(false);

/**
 * Requests that change the draft go one at a time. Gives whether it was made.
 * `foreseen` are the figures that it will give, if the server has said.
 * @type {(name: string, given?: object | (() => object | null), foreseen?: Figures | null) => Promise<boolean>}
 */
export function change(name, given = {}, foreseen = null) {
  desk.figures = !desk.waiting && foreseen?.revision === desk.view.revision ? foreseen : null;
  desk.waiting++;
  announce("figures");
  const send = async () => {
    let view = desk.view;
    const body = typeof given === "function" ? given() : given;
    if (body) view = await ask(name, body).catch((error) => (tell(error), view));
    const isMade = view !== desk.view;
    desk.waiting--;
    desk.figures = null;
    receive(view, isMade && name === "edit");
    return isMade;
  };
  return (queue = queue.then(send, send));
}

/** @type {Map<string, object>} */
const latest = new Map();

/**
 * Of the edits of one `group` that wait in line, such as a slider's, only the last is sent.
 * @type {(edit: object, group?: string, foreseen?: Figures | null) => Promise<boolean>}
 */
export function edit(edit, group = "", foreseen = null) {
  announce("edit");
  const given = { edit, group };
  latest.set(group, given);
  const ifLatest = () => (!group || latest.get(group) === given ? given : null);
  return change("edit", ifLatest, foreseen);
}

/** One line of the goal. @type {(table: string, name: string, value: any) => Promise<boolean>} */
export const setEntry = (table, name, value) => edit({ do: "entry", table, name, value });

/** Without its empty keys. @param {import("./types.js").Table} table */
export const tidy = (table) =>
  Object.fromEntries(Object.entries(table).filter(([, value]) => value != null));
