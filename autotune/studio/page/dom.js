// Making elements. Whatever a user wrote goes in as text, and never as markup.

/** @typedef {Node | string | null | undefined | false} Child */

/** @param {string} id */
export const byId = (id) => /** @type {any} */ (document.getElementById(id));

/** @type {WeakMap<EventTarget, Record<string, (event: any) => void>>} */
const listeners = new WeakMap();

/** @param {Event} event */
function dispatch(event) {
  if (event.currentTarget) listeners.get(event.currentTarget)?.[event.type]?.(event);
}

/** @type {(element: Element, own: Record<string, (event: any) => void>) => void} */
function listen(element, own) {
  listeners.set(element, own);
  for (const name of Object.keys(own)) element.addEventListener(name, dispatch, { passive: false });
}

/** @param {Child[]} children */
const nodes = (children) =>
  children.flatMap((one) => (!one ? [] : typeof one === "string" ? new Text(one) : one));

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, any>} attributes A function listens for the event of its name. It must
 *   take its element from the event, since `show` may hand it to an older one.
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  const all = Object.entries(attributes);
  listen(element, Object.fromEntries(all.filter(([, value]) => typeof value === "function")));
  for (const [name, value] of all) {
    if (typeof value === "function" || value === false || value == null) continue;
    element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => any} */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// These say what the designer is doing to an element, so a new one knows nothing of them.
const IN_HAND = ["data-typing", "data-refusal"];

/**
 * Make a box show this. If it was all selected, or empty, it stays so: the next key must replace it.
 * @type {(input: any, value: string) => void}
 */
export function setBox(input, value) {
  const isAllSelected = input.selectionEnd - input.selectionStart === input.value.length;
  const isNew = input.value !== value;
  if (input.defaultValue !== value) input.defaultValue = value; // or a textarea loses its selection
  if (!isNew) return;
  input.value = value;
  if (isAllSelected && input === document.activeElement) input.select();
}

/** Make an element on the page like a new one. @type {(old: any, fresh: any) => void} */
function patch(old, fresh) {
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const isIdleBox = ["text", "textarea"].includes(old.type) && !old.dataset.typing;
  if (isIdleBox) setBox(old, fresh.value);
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !IN_HAND.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  listen(old, listeners.get(fresh) ?? {});
  const { selectedIndex } = fresh;
  show(old, ...fresh.childNodes);
  if (old.type === "checkbox") old.checked = fresh.checked;
  else if (old instanceof HTMLSelectElement) old.selectedIndex = selectedIndex;
  else if (old.type === "range") old.value = fresh.value;
}

/** @param {any} node */
const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;

/**
 * Give a parent these children. An old one with the same tag and `data-key` stays, and is changed
 * in place. So it keeps the focus, what is being typed in it, and a click that has begun on it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function show(parent, ...children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    if (!spare.get(keyOf(node))?.push(node)) spare.set(keyOf(node), [node]);
  }
  const wanted = nodes(children).map((fresh) => {
    const old = spare.get(keyOf(fresh))?.shift();
    if (old && old !== fresh) patch(old, fresh);
    return old ?? fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  wanted.forEach((node, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
}

/** @type {(words: string, click: () => void, more?: Record<string, any>) => HTMLElement} */
export const button = (words, click, more = {}) => html("button", { click, ...more }, words);

/** @type {(lines: string[]) => HTMLElement[]} */
export const paragraphs = (lines) => lines.map((line) => html("p", {}, line));

/** @param {string} words */
export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

export const INDENT = "    ";
export const AS_CODE = {
  spellcheck: "false",
  wrap: "off",
  autocapitalize: "off",
  autocorrect: "off",
};

/** As if it were typed, so that Ctrl-Z takes it back. @param {string} text */
export const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

const TOAST_MS = 6000;
const MS_A_LETTER = 80; // so that a long one can be read to its end
let toastTimer = 0;

/** @param {string} words */
export function toast(words) {
  Object.assign(byId("toast"), { textContent: words, hidden: false });
  clearTimeout(toastTimer);
  const time = Math.max(TOAST_MS, MS_A_LETTER * words.length);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), time);
}
