// The question of a name: for a new game, and for Save as.

import { ask, linkTo, Refused } from "./api.js";
import { byId } from "./dom.js";
import { readNumber } from "./numbers.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} verb On its button.
 * @property {string} request Which makes the files, and says which to open.
 * @property {string} [kind] Of a new game.
 * @property {string} [name] To begin with.
 * @property {string} [tab] To open it on.
 */

/** @param {Question} question */
async function answer({ request, kind, tab }) {
  /** @type {Record<string, any>} */
  const given = { kind, name: byId("new-name").value };
  if (kind === "board") {
    const read = readNumber(byId("new-squares").value.trim(), false);
    if ("refusal" in read) throw new Refused({ problem: "Squares:", fix: read.refusal });
    given.squares = read.value;
  }
  const { file } = await ask(request, given);
  location.assign(linkTo(file) + (tab ? `#${tab}-tab` : ""));
}

/** @param {Question} question */
export function askForName(question) {
  const [form, go] = [byId("naming-form"), byId("naming-go")];
  byId("naming-title").textContent = question.title;
  byId("naming-refusal").textContent = "";
  byId("new-squares").parentElement.hidden = question.kind !== "board";
  byId("new-name").value = question.name ?? "";
  Object.assign(go, { textContent: question.verb, disabled: false });
  form.onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    go.disabled = true; // or a double click would make two folders
    answer(question).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      byId("naming-refusal").textContent = error.message;
      go.disabled = false;
    });
  };
  byId("naming").showModal();
  byId("new-name").select();
}

byId("naming-cancel").addEventListener("click", () => byId("naming").close());
