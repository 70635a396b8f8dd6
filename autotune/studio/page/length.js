// The length of a game, before the last edit and after it.

import { desk, on } from "./desk.js";
import { byId, html, show, svg } from "./dom.js";

/** @import { Length } from "./types.js" */

const [WIDE, HIGH] = [320, 76];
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

function render() {
  const { figures } = desk;
  if (!figures || figures.fault) return;
  now = figures.length;
  if (!now) return show(byId("length"));
  const curves = [now, ...(before?.unit === now.unit ? [before] : [])].map(points);
  const [longest, highest] = [
    Math.max(...curves.flat().map((bar) => bar.right)),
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
  const title = `Length in ${now.unit}${now.sampled ? " (sampled)" : ""}`;
  show(
    byId("length"),
    html(
      "figcaption",
      { class: "row spread" },
      title,
      curves.length > 1 && html("small", {}, html("i"), " before"),
    ),
    svg(
      "svg",
      { viewBox: `-6 -2 ${WIDE + 8} ${HIGH + 18}`, role: "img", "aria-label": title },
      ...paths,
      ...ticks.map((at) => svg("text", { x: x(at), y: HIGH + 13 }, String(at))),
    ),
  );
}

on("edit", () => (before = desk.figures ? now : before));
on("figures", render);
