// Making elements. Whatever a user wrote goes in as text, and never as markup.

/** @typedef {Node | string | null | undefined | false} Child */

/** @param {string} id */
export const byId = (id) => /** @type {any} */ (document.getElementById(id));

/** @param {Child[]} children */
const real = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, any>} attributes A function listens for the event of its name.
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...real(children));
  return element;
}

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => any} */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** One of the server's pictures. @param {string} text */
export function drawing(text) {
  const picture = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  picture.removeAttribute("width");
  picture.removeAttribute("height");
  return /** @type {SVGSVGElement} */ (/** @type {unknown} */ (picture));
}

/**
 * Replace the children. The focus goes to the new element with the old one's `data-key`, and so
 * does whatever was being typed there.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function show(parent, ...children) {
  const old = /** @type {any} */ (document.activeElement);
  const key = parent.contains(old) && old.dataset.key;
  const typed = key && old.dataset.typing ? old.value : null;
  if (key) old.dataset.gone = "yes";
  parent.replaceChildren(...real(children));
  const heir = /** @type {any} */ (key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`));
  if (!heir) return;
  if (typed !== null) Object.assign(heir, { value: typed }).dataset.typing = "yes";
  heir.focus({ preventScroll: true });
}

/**
 * A box for a number or a short text. What isn't a plain number, such as 25%, is passed on as text.
 * @param {string} label
 * @param {string} key
 * @param {any} value
 * @param {(value: any) => void} change Gets null for an empty box.
 * @param {boolean} isText
 */
export function field(label, key, value, change, isText = false) {
  const input = html("input", {
    value: value ?? "",
    "data-key": key,
    inputmode: isText ? null : "text",
  });
  const commit = () => {
    if (!input.dataset.typing || input.dataset.gone) return;
    delete input.dataset.typing;
    const text = input.value.trim();
    const number = Number(text.replace(/,(?!\d{3}$)/, "."));
    change(text === "" ? null : isText || !Number.isFinite(number) ? text : number);
  };
  input.oninput = () => (input.dataset.typing = "yes");
  input.onblur = commit;
  input.onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && commit();
  return html("label", { class: "field" }, html("span", {}, label), input);
}

/** @type {(label: string, key: string, on: boolean, change: (on: boolean) => void) => HTMLElement} */
export function tick(label, key, on, change) {
  const box = html("input", { type: "checkbox", checked: on, "data-key": key });
  box.onchange = () => change(box.checked);
  return html("label", { class: "tick" }, box, label);
}

/** Six digits, as on the command line. @param {number | null | undefined} value */
export const figure = (value) =>
  value == null ? "none" : String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));

/** @param {string} words */
export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

const TOAST_MS = 6000;
let toastTimer = 0;

/** @param {string} words */
export function toast(words) {
  Object.assign(byId("toast"), { textContent: words, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_MS);
}
