// The first screen: a new game, the designer's own files, and the examples.

import { ask, linkTo, tell } from "./api.js";
import { byId, html, show } from "./dom.js";
import { askForName } from "./naming.js";

/** @typedef {{name: string, title: string, about: string, has_goal: boolean}} Example */

const FEATURED = ["goal", "chutes", "repair", "mystery", "weather", "fork", "pig", "goose"];
const FIRST_TABS = { board: "setup", rules: "text", flowchart: "text" };
let isCopying = false; // or a double click would make two folders

/** @param {string} name */
async function copy(name) {
  if (isCopying) return;
  isCopying = true;
  const answer = await ask("example", { name }).catch(tell);
  if (answer) location.assign(linkTo(answer.file));
  else isCopying = false;
}

/** @param {Example} example */
function card({ name, title, about, has_goal }) {
  const blurb = [
    about !== title && (about.endsWith("?") ? about : `${about}.`),
    !has_goal && "It has no goals yet.",
  ];
  return html(
    "button",
    { class: "card example", click: () => copy(name), hidden: !FEATURED.includes(name) },
    html("img", { src: `example/${name}.svg`, alt: "", loading: "lazy" }),
    html("strong", {}, title, name === FEATURED[0] && html("em", {}, "Begin here")),
    html("small", {}, blurb.filter(Boolean).join(" ")),
  );
}

/** @param {{file: string, is_goal: boolean}} own */
function link({ file, is_goal }) {
  const kind = html("small", {}, is_goal ? " goal" : " game");
  return html("li", {}, html("a", { href: linkTo(file) }, file), kind);
}

export async function showStart() {
  /** @type {{examples: Example[], files: {file: string, is_goal: boolean}[]}} */
  const { examples, files } = await ask("start");
  const rank = (/** @type {Example} */ { name }) =>
    FEATURED.includes(name) ? FEATURED.indexOf(name) : FEATURED.length;
  show(byId("examples"), ...examples.sort((a, b) => rank(a) - rank(b)).map(card));
  show(byId("own-files"), ...files.map(link));
  byId("own-title").hidden = !files.length;
  byId("start").hidden = false;
}

byId("more-examples").addEventListener("click", () => {
  for (const one of byId("examples").children) one.hidden = false;
  byId("more-examples").hidden = true;
});
for (const [kind, tab] of Object.entries(FIRST_TABS)) {
  const own = byId(`new-${kind}`);
  const question = { title: own.textContent, verb: "Make it", request: "new", kind, tab };
  own.addEventListener("click", () => askForName(question));
}
// The Back button can bring the page back as it was left: out of date, and waiting.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
});
