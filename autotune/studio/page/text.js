// The two files as text, with each fault on its line.

import { desk, edit, on } from "./desk.js";
import { byId, html, show } from "./dom.js";
import { openTab } from "./tabs.js";

/** @import { Fault } from "./types.js" */

let visits = 0;

/** @param {string} which */
function editor(which) {
  const area = html("textarea", {
    spellcheck: "false",
    wrap: "off",
    autocapitalize: "off",
    "aria-label": `The ${which}'s text`,
  });
  const [title, gutter] = [html("h2"), html("div", { class: "gutter", "aria-hidden": "true" })];
  area.onfocus = () => visits++;
  area.oninput = () => {
    area.rows = area.value.split("\n").length + 1;
    edit({ do: "text", which, text: area.value }, `${which} ${visits}`);
  };
  const whole = html("div", {}, title, html("div", { class: "editor" }, gutter, area));
  return { which, area, title, gutter, whole };
}

const editors = ["game", "goal"].map(editor);
byId("text").append(...editors.map(({ whole }) => whole));

/** @param {Fault} fault */
function goTo({ text, line }) {
  openTab("text");
  const area = editors.find(({ which }) => which === text)?.area;
  const start = area?.value.split("\n", (line ?? 1) - 1).join("\n").length;
  area?.focus();
  area?.setSelectionRange(start + 1, start + 1);
  byId("text").querySelector(".wrong")?.scrollIntoView({ block: "center" });
}

/** @param {Fault} fault */
function card(fault) {
  const link =
    fault.line &&
    html("button", { click: () => goTo(fault) }, `Line ${fault.line} of the ${fault.text}`);
  return html(
    "div",
    { class: "card warning", role: "alert" },
    html("p", {}, fault.problem),
    html("p", {}, fault.fix),
    link || null,
  );
}

function render() {
  const { view, figures } = desk;
  const faults = [...view.faults, ...(figures?.fault ? [figures.fault] : [])];
  show(byId("faults"), ...faults.map(card));
  if (byId("text").hidden) return;
  for (const { which, area, title, gutter, whole } of editors) {
    const text = view.texts[which];
    const wrong = faults.find((fault) => fault.text === which);
    whole.hidden = which === "game" && !view.game_file;
    title.textContent = which === "game" ? view.game_file : view.file;
    if (!desk.waiting && area.value !== text) area.value = text;
    area.rows = area.value.split("\n").length + 1;
    const numbers = Array.from({ length: area.rows - 1 }, (_, index) => {
      const isWrong = wrong && index + 1 === wrong.line;
      return html(
        "div",
        { class: isWrong && "wrong" },
        String(index + 1),
        isWrong && html("span", {}, `${wrong.problem.split("\n")[0]} ${wrong.fix}`),
      );
    });
    show(gutter, ...numbers);
  }
}

on("figures", render);
on("tab", render);
