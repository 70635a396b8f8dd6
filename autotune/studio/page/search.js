// Re-tuning, and the longer search with its gallery.

import { address, ask, Refused, tell } from "./api.js";
import { announce, change, desk, on, receive } from "./desk.js";
import { byId, drawing, figure, html, show, toast } from "./dom.js";
import { openTab } from "./tabs.js";

/** @import { Card, Search } from "./types.js" */

const POLL_MS = 250;
const SETTLE_MS = 400; // after typing or sliding, before a re-tune of its own accord
let [retunes, settling, polling, shownCards] = [0, 0, 0, ""];

/** @type {(notes: string[]) => HTMLElement[]} */
const paragraphs = (notes) => notes.map((note) => html("p", {}, note));

/** @param {boolean} isAsked */
async function retune(isAsked) {
  const own = ++retunes;
  if (isAsked) announce("edit");
  byId("retune").classList.add("working");
  show(byId("why"));
  try {
    const answer = await ask("retune");
    if (answer.view && !desk.waiting && answer.view.revision >= desk.view.revision)
      receive(answer.view);
    if (own !== retunes) return;
    if (answer.outcome === "same" && isAsked) toast("It meets every goal as it is.");
    if (answer.outcome !== "missed") return;
    const more = html("button", { click: () => (openTab("search"), poll()) }, "Show the nearest");
    const pins = desk.view.goal?.pins.length ? ["Fewer pins would give it more room."] : [];
    show(
      byId("why"),
      html("div", { class: "card warning" }, ...paragraphs([...answer.notes, ...pins]), more),
    );
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (own === retunes) show(byId("why"), html("div", { class: "card warning" }, error.message));
  } finally {
    if (own === retunes) byId("retune").classList.remove("working");
  }
}

/** @param {Card} card */
function pictured({ number, picture, words, rows, can_use }) {
  const use = () => (announce("edit"), change("choose", { number }));
  return html(
    "figure",
    { class: "card" },
    picture ? drawing(picture) : html("p", {}, words.join("; ")),
    html(
      "small",
      {},
      rows.map((row) => `${row.holds ? "" : "✕ "}${row.name} ${figure(row.value)}`).join(", "),
    ),
    can_use && html("button", { click: use, "data-key": number + 1 }, `Use trial ${number}`),
  );
}

/** @param {{search: Search | null}} answer */
function render({ search }) {
  clearTimeout(polling);
  if (!search) return;
  byId("stop-search").disabled = search.over;
  Object.assign(byId("progress"), { hidden: search.over, value: search.done });
  const found = search.met
    ? `${search.cards.length} to choose from, the best first.`
    : "None meets every goal so far.";
  show(
    byId("search-words"),
    ...paragraphs(
      search.fault
        ? [`${search.fault.problem} ${search.fault.fix}`]
        : [
            `${search.scored.toLocaleString("en")} scored. ${found} ${search.stopped}`,
            ...search.notes,
          ],
    ),
    search.study &&
      html(
        "p",
        {},
        html(
          "a",
          { href: address("study"), target: "_blank", rel: "noopener" },
          `The report of ${search.study}`,
        ),
      ),
  );
  const cards = JSON.stringify(search.cards.map((card) => [card.number, card.words]));
  if (cards !== shownCards) show(byId("gallery"), ...search.cards.map(pictured));
  shownCards = cards;
  if (!search.over) polling = setTimeout(poll, POLL_MS);
}

export function poll() {
  ask("search_state").then(render, tell);
}

byId("retune").onclick = () => retune(true);
byId("start-search").onclick = () => ask("start_search").then(render, tell);
byId("stop-search").onclick = () => ask("stop_search").then(render, tell);
byId("auto").checked = localStorage.getItem("auto") === "on";
byId("auto").onchange = () => localStorage.setItem("auto", byId("auto").checked ? "on" : "off");

// It waits for the figures, which say whether there is anything to mend.
let isDue = false;
on("edit", () => {
  isDue = false;
  clearTimeout(settling);
  show(byId("why"));
});
on("edited", () => {
  isDue = byId("auto").checked;
  retuneIfDue();
});
on("figures", retuneIfDue);

function retuneIfDue() {
  if (!isDue || !desk.figures) return;
  isDue = false;
  if (desk.figures.met !== false) return;
  if (document.activeElement?.matches("textarea, [type=range]"))
    settling = setTimeout(() => retune(false), SETTLE_MS);
  else retune(false);
}
on(
  "view",
  () =>
    (byId("retune").textContent =
      desk.view.game?.palette.length && !desk.view.game.pieces.length ? "Tune" : "Re-tune"),
);
