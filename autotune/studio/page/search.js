// The longer search, and its gallery.

import { address, ask, tell } from "./api.js";
import { compared, pictured, sorted } from "./cards.js";
import { announce, desk, on, settled } from "./desk.js";
import { button, byId, html, paragraphs, show } from "./dom.js";
import { list } from "./fields.js";

/** @import { Order } from "./cards.js" */
/** @import { Search } from "./types.js" */

const POLL_MS = 250;
const OUTDATED =
  "The game or its goals have changed since this search, and these figures are from before. " +
  "Using a trial changes only the pieces and the varied values.";

/** The long one, and the last re-tune if it found nothing. "searches" is announced as they change. */
export const searches = {
  search: /** @type {Search | null} */ (null),
  advice: /** @type {Search | null} */ (null),
};
let order = /** @type {Order} */ (null);
let isTable = false;
let timer = 0;
let asked = 0;

/** @param {Order} other */
function sortBy(other) {
  order = other;
  render();
}

/** @param {Search} search */
function summary({ scored, noun, met, over, cards, stopped }) {
  const tried = `${scored.toLocaleString("en")} ${noun}${scored === 1 ? "" : "s"} tried.`;
  const none = over ? "" : "None meets every goal so far.";
  return [tried, met ? `${cards.length} to choose from.` : none, stopped].filter(Boolean).join(" ");
}

/** @param {Search} search */
function arranging({ cards }) {
  /** @type {Record<string, string>} */
  const orders = { best: "The best first" };
  cards[0].rows.forEach(({ title }, goal) => {
    orders[`${goal} rising`] = `${title}: lowest first`;
    orders[`${goal} falling`] = `${title}: highest first`;
  });
  const now = order ? `${order.goal} ${order.isFalling ? "falling" : "rising"}` : "best";
  const pick = (/** @type {string} */ name) =>
    sortBy(name === "best" ? null : { goal: parseInt(name), isFalling: name.endsWith("falling") });
  const flip = () => {
    isTable = !isTable;
    render();
  };
  return [
    list("Sort by", orders, now, pick),
    button(isTable ? "Show cards" : "Compare in a table", flip),
  ];
}

function render() {
  const { search } = searches;
  if (!search) return;
  const { over, done, fault, notes, study, cards, is_outdated } = search;
  byId("stop-search").disabled = over;
  Object.assign(byId("progress"), { hidden: over, value: done });
  const link = { href: address("study"), target: "_blank", rel: "noopener" };
  show(
    byId("search-words"),
    ...paragraphs(fault ? [`${fault.problem} ${fault.fix}`] : [summary(search), ...notes]),
    search.doing && html("p", { class: "faint" }, search.doing),
    study && html("p", {}, html("a", link, "The report of this search")),
    is_outdated && html("p", { class: "card warning" }, OUTDATED),
  );
  const hasTable = isTable && cards.length > 1;
  byId("desk").classList.toggle("comparing", hasTable);
  byId("gallery").classList.toggle("cards", !hasTable);
  show(byId("arranging"), ...(cards.length > 1 ? arranging(search) : []));
  if (hasTable) show(byId("gallery"), compared(search, order, sortBy));
  else show(byId("gallery"), ...sorted(cards, order).map((card) => pictured(search, card)));
}

/** Each of these requests answers with the state of both searches. @param {string} request */
export async function poll(request = "search_state") {
  const own = ++asked;
  const answer = await ask(request).catch(tell);
  if (own !== asked && request === "search_state") return;
  if (answer?.search?.number !== searches.search?.number) order = null;
  Object.assign(searches, answer);
  announce("searches");
  clearTimeout(timer);
  const goesOn = searches.search && !searches.search.over && byId("gone").hidden;
  if (goesOn) timer = setTimeout(poll, POLL_MS);
}

/** Which card is in use depends on the draft. */
function refresh() {
  const isInSight = searches.advice || (searches.search && !byId("search").hidden);
  if (isInSight && !desk.waiting) poll();
}

async function start() {
  const own = byId("start-search");
  if (own.classList.contains("working") || !(await settled())) return;
  own.classList.add("working");
  await poll("start_search");
  own.classList.remove("working");
}

byId("start-search").addEventListener("click", start);
byId("stop-search").addEventListener("click", () => poll("stop_search"));
on("searches", render);
on("view", refresh);
on("tab", refresh);
