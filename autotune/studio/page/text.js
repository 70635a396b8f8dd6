// The two files as text, with each fault's line marked.

import { desk, edit, on } from "./desk.js";
import { AS_CODE, button, byId, html, INDENT, paragraphs, show, type } from "./dom.js";
import { goToSlip } from "./tables.js";
import { openTab } from "./tabs.js";

/** @import { Fault } from "./types.js" */

const UNSENT = "The studio doesn't have this text yet. Type on, and it is sent again.";
let visits = 0;

/** @type {(area: HTMLTextAreaElement, isBack: boolean) => void} */
function indent(area, isBack) {
  const { value, selectionStart, selectionEnd } = area;
  if (!isBack && selectionStart === selectionEnd) return void type(INDENT);
  const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
  const end = `${value}\n`.indexOf("\n", Math.max(selectionEnd - 1, selectionStart));
  const lines = value.slice(start, end);
  const moved = isBack ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^/gm, INDENT);
  if (moved === lines) return;
  area.setSelectionRange(start, end);
  type(moved);
  if (selectionStart < selectionEnd) area.setSelectionRange(start, start + moved.length);
}

class Editor {
  /** The server's text when it was last shown. Until that changes, the typed one stays. */
  known = /** @type {string | null} */ (null);
  mayLeave = false;
  title = html("h2");
  gutter = html("div", { class: "gutter", "aria-hidden": "true" });
  slip = html("div", { class: "slip" });

  /** @param {string} which */
  constructor(which) {
    this.which = which;
    this.area = html("textarea", {
      ...AS_CODE,
      "aria-label": `The ${which}'s text`,
      focus: () => visits++,
      input: () => this.send(),
      keydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
    });
    const editor = html("div", { class: "editor" }, this.gutter, this.area);
    this.whole = html("div", {}, this.title, editor, this.slip);
  }

  send() {
    const { which, area } = this;
    const text = area.value;
    const made = () => (this.known = text);
    edit({ do: "text", which, text }, { group: `${which} ${visits}`, made });
  }

  /** Tab indents. After Escape, it leaves. @param {KeyboardEvent} event */
  press(event) {
    if (event.key === "Tab" && !this.mayLeave && !event.ctrlKey && !event.altKey) {
      event.preventDefault();
      indent(this.area, event.shiftKey);
    }
    if (event.key !== "Shift") this.mayLeave = event.key === "Escape";
  }

  /** @param {Fault | undefined} fault */
  render(fault) {
    const { view } = desk;
    const { which, area } = this;
    const text = view.texts[which];
    this.whole.hidden = which === "game" && !view.game_file;
    this.title.textContent = which === "game" ? view.game_file : view.file;
    if (!desk.waiting && text !== this.known) {
      const caret = area.selectionStart;
      this.known = area.value = text;
      if (area === document.activeElement) area.setSelectionRange(caret, caret);
    }
    const lines = area.value.split("\n").length;
    area.rows = lines + 1;
    const numbers = Array.from({ length: lines }, (_, index) =>
      html("div", { class: index + 1 === fault?.line && "wrong" }, String(index + 1)),
    );
    show(this.gutter, ...numbers);
    const where = fault?.line ? `Line ${fault.line}: ` : "";
    const isUnsent = !desk.waiting && area.value !== text;
    show(this.slip, isUnsent ? UNSENT : fault && `${where}${fault.problem} ${fault.fix}`);
  }
}

const editors = ["game", "goal"].map((which) => new Editor(which));
byId("text").append(...editors.map(({ whole }) => whole));

/** @param {Fault} fault */
export function goTo({ text, line }) {
  openTab("text");
  const area = editors.find(({ which }) => which === text)?.area;
  if (!area) return;
  const above = area.value.split("\n").slice(0, (line ?? 1) - 1);
  const start = above.join("\n").length + Math.min(above.length, 1);
  area.focus();
  area.setSelectionRange(start, start);
  area.parentElement.querySelector(".wrong")?.scrollIntoView({ block: "center" });
}

/** @param {Fault} fault */
function card(fault) {
  const link = fault.cell
    ? button("Go to its cell", () => goToSlip(fault))
    : fault.line && button(`Line ${fault.line} of the ${fault.text}`, () => goTo(fault));
  const words = paragraphs([fault.problem, fault.fix]);
  return html("div", { class: "card warning", role: "alert" }, ...words, link || null);
}

function render() {
  const { view, figures } = desk;
  const faults = [...view.faults, ...(figures?.fault ? [figures.fault] : [])];
  show(byId("faults"), ...faults.map(card));
  if (byId("text").hidden) return;
  for (const editor of editors) editor.render(faults.find(({ text }) => text === editor.which));
}

on("figures", render);
on("tab", render);
