// Boxes, ticks and lists. What is typed in a box counts on Enter, and when the box is left.

import { AS_CODE, html, INDENT, setBox, type } from "./dom.js";
import { inPercent, readNumber } from "./numbers.js";

/**
 * @typedef {{isText?: boolean, isPercent?: boolean, isRule?: boolean, empty?: string}} Kind
 *   `empty` is shown faintly in an empty box. A rule has several lines, so Enter begins a new one.
 * @typedef {(value: any) => Promise<unknown> | void} Change
 *   If it gives words, they are a refusal. The box shows them, and keeps its text.
 */

// A box's `data-typing` says how far its text has got. Without one, it shows the server's value.
const TYPED = "typed";
const SENT = "sent"; // and not yet answered
const RETYPED = "retyped"; // after it was sent, so even the value that the box began with is news

/** Whether the focus is in a box whose text has not been sent. */
export const isTyping = () => typed.has(document.activeElement);

/** The boxes with text that hasn't been sent, and how to send it. */
const typed = /** @type {Map<any, () => void>} */ (new Map());
let isClicking = false;

/** @param {Element} box */
export const isTyped = (box) => typed.has(box);

/** For a box that isn't a `field`. @type {(box: HTMLElement, send: () => void) => void} */
export function holdTyped(box, send) {
  box.dataset.typing = TYPED;
  typed.set(box, send);
}

/** The focus has left a box. @param {Element} box */
export function leave(box) {
  if (!isClicking) typed.get(box)?.();
}

/** @param {any} input */
export function release(input) {
  typed.delete(input);
  delete input.dataset.typing;
  delete input.parentElement.dataset.refusal;
  input.setCustomValidity("");
  setBox(input, input.defaultValue);
}

/** @type {(input: any, words: string) => void} */
function refuse(input, words) {
  input.setCustomValidity(words);
  input.parentElement.dataset.refusal = words;
  if (input === document.activeElement) input.parentElement.scrollIntoView({ block: "nearest" });
}

/** @type {(input: any, change: Change, kind: Kind) => Promise<void>} */
async function commit(input, change, kind) {
  const { isText = false, isPercent = false, isRule = false } = kind;
  const text = isRule ? input.value.trimEnd() : input.value.trim();
  if (text === input.defaultValue && input.dataset.typing !== RETYPED) return release(input);
  const read = !text || isText ? { value: text || null } : readNumber(text, isPercent);
  if ("refusal" in read) return refuse(input, read.refusal);
  typed.delete(input);
  input.dataset.typing = SENT;
  const refusal = await change(read.value);
  if (input.dataset.typing !== SENT) return;
  if (typeof refusal !== "string") return release(input);
  input.dataset.typing = TYPED;
  typed.set(input, () => commit(input, change, kind));
  refuse(input, refusal);
}

/** With one to spare. @param {string} rule */
const rowsFor = (rule) => rule.split("\n").length + 1;

/** The new line is indented as this one is, and further after a colon. @param {any} box */
export function beginLine(box) {
  const line = box.value.slice(0, box.selectionStart).split("\n").pop();
  const deeper = line.trimEnd().endsWith(":") ? INDENT : "";
  type(`\n${line.match(/^ */)[0]}${deeper}`);
}

/** @param {any} event */
function pressInARule(event) {
  const { key, currentTarget: box } = event;
  const before = box.value.slice(0, box.selectionStart).split("\n").pop();
  const isInTheIndent = !before.trim() && box.selectionStart === box.selectionEnd;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) typed.get(box)?.();
  else if (key === "Enter") beginLine(box);
  else if (key === "Backspace" && isInTheIndent && before.endsWith(INDENT)) {
    box.selectionStart -= INDENT.length;
    type("");
  } else return;
  event.preventDefault();
}

/** @param {any} event */
function pressInABox({ key, currentTarget: box }) {
  if (key === "Enter") typed.get(box)?.();
  if (key === "Escape") release(box);
}

/** Send what has been typed. Gives a box whose text was refused, if one is in sight. */
export function commitBoxes() {
  for (const send of [...typed.values()]) send();
  for (const input of typed.keys()) if (!input.offsetParent) release(input);
  return [...typed.keys()][0];
}

/**
 * A box for a number or a short text. `change` gets null for an empty one.
 * @type {(label: string, key: string, value: any, change: Change, kind?: Kind) => HTMLElement}
 */
export function field(label, key, value, change, kind = {}) {
  const words = kind.isPercent ? `${label} (%)` : label;
  const attributes = {
    "aria-label": words,
    placeholder: kind.empty,
    autocomplete: "off",
    input: (/** @type {any} */ { currentTarget: box }) => {
      box.dataset.typing = [SENT, RETYPED].includes(box.dataset.typing) ? RETYPED : TYPED;
      typed.set(box, () => commit(box, change, kind));
      if (kind.isRule) box.rows = rowsFor(box.value);
    },
    blur: (/** @type {any} */ { currentTarget: box }) => leave(box),
    keydown: kind.isRule ? pressInARule : pressInABox,
  };
  const shown = (kind.isPercent ? inPercent(value) : value) ?? "";
  const input = kind.isRule
    ? html("textarea", { ...attributes, ...AS_CODE, rows: rowsFor(shown) }, shown)
    : html("input", { ...attributes, value: shown });
  return html("label", { class: "field", "data-key": key }, html("span", {}, words), input);
}

/** @type {(label: string, on: boolean, change: (on: boolean) => void) => HTMLElement} */
export function tick(label, on, change) {
  const box = html("input", {
    type: "checkbox",
    checked: on,
    change: (/** @type {any} */ event) => change(event.currentTarget.checked),
  });
  return html("label", { class: "tick", "data-key": label }, box, label);
}

/**
 * `choices` has the words for each value.
 * @type {(label: string, choices: Record<string, string>, value: any, change: Change) => HTMLElement}
 */
export function list(label, choices, value, change) {
  const options = Object.entries(choices).map(([one, words]) =>
    html("option", { value: one, selected: one === value }, words),
  );
  const pick = (/** @type {any} */ event) => change(event.currentTarget.value);
  return html("select", { "aria-label": label, change: pick }, ...options);
}

// A change can shift the page. So a box that is left by a click waits until the button is let go.
addEventListener("pointerdown", (/** @type {any} */ { target }) => {
  isClicking = Boolean(target.closest?.("button, a, .tick, .switch"));
});
for (const end of ["pointerup", "pointercancel"]) {
  addEventListener(end, () => {
    if (isClicking) commitBoxes();
    isClicking = false;
  });
}
