// The length of a game, before the last edit and after it, with the games of a playtest sheet.

import { desk, on } from "./desk.js";
import { byId, html, show, svg } from "./dom.js";

/** @import { Length, Marks } from "./types.js" */

const [WIDE, HIGH] = [320, 76];
const DOT = 6; // across, in the plot's units
const MOST_DOTS = Math.floor(HIGH / DOT); // in a stack
/** @type {Length | null} */
let before = null;
/** @type {Length | null} */
let now = null;

/** Bars of two plots may differ in width, so each is a chance for one unit. @param {Length} length */
function points({ x, y }) {
  const width = Math.min(
    ...x.slice(1).map((at, index) => at - x[index]),
    x.length > 1 ? Infinity : 1,
  );
  return x.map((at, index) => ({
    left: at - width / 2,
    right: at + width / 2,
    height: y[index] / width,
  }));
}

/**
 * Stacks of dots, the hollow ones on top. Where they would be too high, a dot is several games.
 * @type {(marks: Marks, longest: number) => {dots: SVGElement[], games: number}}
 */
function dotsOf(marks, longest) {
  const width = Math.ceil((DOT * longest) / WIDE); // lengths that share a stack
  /** @type {Map<number, {finished: number, unfinished: number}>} */
  const stacks = new Map();
  for (const kind of /** @type {const} */ (["finished", "unfinished"])) {
    for (const [length, count] of marks[kind]) {
      const middle = length - (length % width) + (width - 1) / 2;
      const stack = stacks.get(middle) ?? { finished: 0, unfinished: 0 };
      stack[kind] += count;
      stacks.set(middle, stack);
    }
  }
  const highest = Math.max(1, ...[...stacks.values()].map((one) => one.finished + one.unfinished));
  const games = Math.ceil(highest / MOST_DOTS);
  const dots = [...stacks].flatMap(([middle, { finished, unfinished }]) => {
    const height = Math.ceil((finished + unfinished) / games);
    const full = Math.round((height * finished) / (finished + unfinished));
    return Array.from({ length: height }, (_, index) =>
      svg("circle", {
        class: index < full ? "finished" : "unfinished",
        cx: (Math.min(middle, longest) / longest) * WIDE,
        cy: HIGH - DOT * (index + 0.5),
        r: DOT / 2 - 0.7,
      }),
    );
  });
  return { dots, games };
}

function render() {
  const { figures } = desk;
  if (!figures || figures.fault) return;
  const marks = desk.playtests?.sheet?.marks;
  const isBehind = Boolean(marks?.length) && desk.playtests?.revision !== figures.revision;
  byId("length").classList.toggle("behind", isBehind);
  now = marks?.length ?? figures.length;
  const played = marks ? [...marks.finished, ...marks.unfinished] : [];
  if (!now) return show(byId("length"));
  const curves = [now, ...(before?.unit === now.unit ? [before] : [])].map(points);
  const [longest, highest] = [
    Math.max(...curves.flat().map((bar) => bar.right), ...played.map(([at]) => at + 0.5)),
    Math.max(...curves.flat().map((bar) => bar.height)),
  ];
  const [x, y] = [
    (/** @type {number} */ at) => (Math.max(at, 0) / longest) * WIDE,
    (/** @type {number} */ h) => HIGH * (1 - h / highest),
  ];
  const paths = curves.map((bars, index) => {
    const steps = bars.map(
      (bar, at) =>
        `${at && bar.left > bars[at - 1].right + 1e-9 ? `V${HIGH}` : ""}H${x(bar.left)}V${y(bar.height)}H${x(bar.right)}`,
    );
    return svg("path", {
      class: index ? "before" : "now",
      d: `M0 ${HIGH}${steps.join("")}V${HIGH}`,
    });
  });
  const unit = 10 ** Math.floor(Math.log10(longest / 2));
  const stride = Math.ceil(longest / unit / 6) * Math.max(unit, 1);
  const ticks = Array.from(
    { length: Math.floor((0.96 * longest) / stride) + 1 },
    (_, index) => index * stride,
  );
  const { dots, games } = marks ? dotsOf(marks, longest) : { dots: [], games: 1 };
  const title = `Length in ${now.unit}${now.sampled ? " (sampled)" : ""}`;
  show(
    byId("length"),
    html(
      "figcaption",
      { class: "row spread" },
      title,
      games > 1 && html("small", {}, `a dot is up to ${games} games`),
      curves.length > 1 && html("small", {}, html("i"), " before"),
    ),
    svg(
      "svg",
      { viewBox: `-6 -2 ${WIDE + 8} ${HIGH + 18}`, role: "img", "aria-label": title },
      ...paths,
      ...dots,
      ...ticks.map((at) => svg("text", { x: x(at), y: HIGH + 13 }, String(at))),
    ),
  );
}

on("edit", () => (before = desk.figures ? now : before));
on("figures", render);
on("playtests", render);
