// A search's results, as cards or as a table. Each can be put to use.

import { announce, change, settled } from "./desk.js";
import { button, html, toast } from "./dom.js";

/** @import { Card, Search, View } from "./types.js" */
/** @typedef {{goal: number, isFalling: boolean} | null} Order Null is the search's: the best first. */

/** @type {(search: Search, card: Card) => HTMLElement | null} */
function useButton(search, { number, can_use, in_use }) {
  const made = (/** @type {View} */ { is_whole }) => {
    if (!is_whole)
      toast(
        "Your pins stay. What the card has in their place, or in their way, is left out. Re-tune makes up for it.",
      );
  };
  const use = async () => {
    if (!(await settled())) return;
    announce("edit");
    change("choose", { number, search: search.number }, { made });
  };
  const words = in_use ? `Trial ${number}: in use` : `Use trial ${number}`;
  return can_use
    ? button(words, use, { class: in_use && "strong" })
    : html("b", {}, `Trial ${number}`);
}

/** @param {import("./types.js").Row} row */
const figureOf = ({ holds, shown, value }) =>
  html("td", { class: !holds && "missed", "data-value": value }, `${holds ? "" : "✕ "}${shown}`);

/** @type {(search: Search, card: Card) => HTMLElement} */
export function pictured(search, card) {
  const { number, picture, words, rows, in_use } = card;
  const src = `data:image/svg+xml,${encodeURIComponent(picture)}`;
  const lines = rows.map((row) => html("tr", {}, html("th", {}, row.title), figureOf(row)));
  return html(
    "figure",
    { class: "card", "data-key": `${search.number} ${number}`, "aria-current": String(in_use) },
    picture && html("img", { src, alt: words.join("; ") }),
    html("small", {}, card.values.join("; ")),
    html("table", {}, ...lines),
    useButton(search, card),
  );
}

/** @type {(cards: Card[], order: Order) => Card[]} */
export function sorted(cards, order) {
  if (!order) return cards;
  const sign = order.isFalling ? -1 : 1;
  const key = (/** @type {Card} */ card) =>
    sign * (card.rows[order.goal]?.value ?? sign * Infinity);
  return [...cards].sort((one, other) => key(one) - key(other) || 0);
}

/** @type {(search: Search, order: Order, sortBy: (order: Order) => void) => HTMLElement} */
export function compared(search, order, sortBy) {
  const headings = search.cards[0].rows.map(({ title, wanted }, goal) => {
    const own = order?.goal === goal ? order : null;
    const way = own && (own.isFalling ? "descending" : "ascending");
    const sort = () => sortBy({ goal, isFalling: way === "ascending" });
    return html("th", { "aria-sort": way }, button(title, sort), html("small", {}, wanted));
  });
  const hasValues = search.cards.some(({ values }) => values.length);
  if (hasValues) headings.push(html("th", {}, "Varied"));
  const lines = sorted(search.cards, order).map((card) =>
    html(
      "tr",
      { "data-key": String(card.number), "aria-current": String(card.in_use) },
      html("th", {}, useButton(search, card)),
      ...card.rows.map(figureOf),
      hasValues && html("td", { class: "values" }, card.values.join("; ")),
    ),
  );
  return html("table", { class: "compared" }, html("tr", {}, html("td"), ...headings), ...lines);
}
