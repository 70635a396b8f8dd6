// The first screen: a new game, the designer's own files, and the examples.

import { ask, linkTo, MOST_UPLOADED, packed, Refused, tell } from "./api.js";
import { byId, html, show } from "./dom.js";
import { askForName } from "./naming.js";

/** @typedef {{name: string, title: string, about: string, has_goal: boolean}} Example */
/** @typedef {{file: string, name?: string, game?: string}} OwnFile */

const FEATURED = [
  "goal",
  "chutes",
  "repair",
  "mystery",
  "village",
  "heroes",
  "weather",
  "fork",
  "pig",
  "goose",
];
const FIRST_TABS = { board: "setup", rules: "text", flowchart: "text" };
const TOO_LARGE = {
  problem: "These files are over 7 MB.",
  fix: "Copy them into the studio's folder instead, and load this page again.",
};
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

/** A game that has a goal is opened by that goal. @param {OwnFile[]} files */
function links(files) {
  const listed = files.filter(({ file }) => !files.some(({ game }) => game === file));
  return listed.map(({ file, name, game }) => {
    const title = name || files.find((one) => one.file === game)?.name;
    const link = html("a", { href: linkTo(file) }, title || file);
    return html("li", {}, link, title && html("small", {}, ` ${file}`));
  });
}

export async function showStart() {
  /** @type {{examples: Example[], files: OwnFile[]}} */
  const { examples, files } = await ask("start");
  const rank = (/** @type {Example} */ { name }) =>
    FEATURED.includes(name) ? FEATURED.indexOf(name) : FEATURED.length;
  show(byId("examples"), ...examples.sort((a, b) => rank(a) - rank(b)).map(card));
  show(byId("own-files"), ...links(files));
  byId("own-title").hidden = !files.length;
  byId("start").hidden = false;
}

async function upload() {
  const picked = /** @type {File[]} */ ([...byId("uploaded").files]);
  byId("uploaded").value = ""; // so that the same files can be picked again
  if (!picked.length) return;
  try {
    if (picked.reduce((sum, { size }) => sum + size, 0) > MOST_UPLOADED)
      throw new Refused(TOO_LARGE);
    const { file } = await ask("upload", { files: await Promise.all(picked.map(packed)) });
    location.assign(linkTo(file));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    byId("upload-refusal").textContent = error.message;
  }
}

byId("upload").addEventListener("click", () => byId("uploaded").click());
byId("uploaded").addEventListener("change", upload);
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
