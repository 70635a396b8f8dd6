// The first screen: the examples, and the designer's own files.

import { ask, tell } from "./api.js";
import { byId, html, show } from "./dom.js";

/** @typedef {{name: string, title: string, about: string, has_goal: boolean}} Example */

const FEATURED = ["goal", "chutes", "repair", "mystery", "weather", "fork", "pig", "goose"];

/** @param {string} file */
export const linkTo = (file) => `?${new URLSearchParams({ file })}`;

/** @param {Example} example */
function card({ name, title, about, has_goal }) {
  const click = () =>
    ask("example", { name }).then(({ file }) => location.assign(linkTo(file)), tell);
  return html(
    "button",
    { class: "card example", click, hidden: !FEATURED.includes(name), "data-example": name },
    html("img", { src: `example/${name}.svg`, alt: "", loading: "lazy" }),
    html("strong", {}, title, name === FEATURED[0] && html("em", {}, "Begin here")),
    html(
      "small",
      {},
      `${about === title ? "" : `${about}. `}${has_goal ? "" : "It has no goals yet."}`,
    ),
  );
}

export async function showStart() {
  /** @type {{examples: Example[], files: {file: string, is_goal: boolean}[]}} */
  const { examples, files } = await ask("start");
  const rank = (/** @type {Example} */ { name }) =>
    FEATURED.includes(name) ? FEATURED.indexOf(name) : FEATURED.length;
  show(byId("examples"), ...examples.sort((a, b) => rank(a) - rank(b)).map(card));
  show(
    byId("own-files"),
    ...files.map(({ file, is_goal }) =>
      html(
        "li",
        {},
        html("a", { href: linkTo(file) }, file),
        html("small", {}, is_goal ? " goal" : " game"),
      ),
    ),
  );
  byId("own-title").hidden = !files.length;
  byId("more-examples").onclick = () => {
    for (const one of byId("examples").children) one.hidden = false;
    byId("more-examples").hidden = true;
  };
  byId("start").hidden = false;
}
