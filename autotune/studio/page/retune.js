// Re-tuning: when it is asked for, or after every edit. And its advice, if it finds nothing.

import { ask, Refused } from "./api.js";
import { pictured } from "./cards.js";
import { announce, desk, on, receive, settled } from "./desk.js";
import { button, byId, html, paragraphs, show, toast } from "./dom.js";
import { poll, searches } from "./search.js";
import { recalled, remember } from "./storage.js";
import { openTab } from "./tabs.js";

const SETTLE_MS = 400; // after a key on a slider, before a re-tune of its own accord
const IN_HAND = "textarea:focus:not(#cell-box), #cell-box[data-typing], [type=range]:active";
let retunes = 0;
let settling = 0;
let isDue = false;
let refusal = ""; // of the last re-tune
let showsCards = false;

/** @param {import("./types.js").Search} advice */
function adviceCard(advice) {
  const { notes, cards, has_no_room, is_of_this_draft } = advice;
  const hasPins = !has_no_room && Boolean(desk.view.goal?.pins.length);
  const flip = () => {
    showsCards = !showsCards;
    render();
  };
  return html(
    "div",
    { class: "card warning" },
    !is_of_this_draft && html("h3", {}, "From before your last change"),
    ...paragraphs(notes),
    ...paragraphs(has_no_room ? [] : ["A re-tune has only a few seconds. Search has longer."]),
    ...paragraphs(hasPins ? ["Fewer pins would give it more room."] : []),
    html(
      "div",
      { class: "row" },
      has_no_room && button("Open Allow", () => openTab("allow")),
      cards.length > 0 && button(showsCards ? "Hide the nearest" : "Show the nearest", flip),
      button("Dismiss", () => poll("dismiss_advice")),
    ),
    ...(showsCards ? cards.map((card) => pictured(advice, card)) : []),
  );
}

function render() {
  const { advice } = searches;
  if (advice && !advice.is_of_this_draft && desk.figures?.met) poll("dismiss_advice");
  show(
    byId("why"),
    refusal && html("p", { class: "card warning" }, refusal),
    advice && adviceCard(advice),
  );
}

/** @param {boolean} isAsked */
async function retune(isAsked) {
  const own = ++retunes;
  if (isAsked) announce("edit");
  byId("retune").classList.add("working");
  try {
    const { outcome, view, advice, words } = await ask("retune");
    if (view && !desk.waiting && view.revision >= desk.view.revision) receive(view);
    if (outcome === "tuned") toast(words);
    if (outcome === "same" && isAsked) toast("It meets every goal as it is.");
    if (outcome !== "dropped") searches.advice = advice ?? null;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (own === retunes) refusal = error.message;
  } finally {
    if (own === retunes) byId("retune").classList.remove("working");
  }
  render();
}

/** It waits for the figures, which say whether there is anything to mend, and for the hand. */
function retuneIfDue() {
  if (!isDue || !desk.figures || document.querySelector(IN_HAND)) return;
  isDue = false;
  if (desk.figures.met !== false) return;
  if (document.activeElement?.matches("[type=range]"))
    settling = setTimeout(() => retune(false), SETTLE_MS);
  else retune(false);
}

const auto = byId("auto");
auto.checked = recalled("auto") === "on";
auto.addEventListener("change", () => remember("auto", auto.checked ? "on" : "off"));
byId("retune").addEventListener("click", async () => {
  if (await settled()) retune(true);
});
for (const end of ["pointerup", "focusout"]) addEventListener(end, () => setTimeout(retuneIfDue));
on("edit", () => {
  isDue = false;
  clearTimeout(settling);
  refusal = "";
  render();
});
on("edited", () => {
  isDue = auto.checked;
  retuneIfDue();
});
on("figures", retuneIfDue);
on("figures", render);
on("searches", render);
on("view", () => {
  const { game } = desk.view;
  byId("retune").textContent = game?.palette.length && !game.pieces.length ? "Tune" : "Re-tune";
});
