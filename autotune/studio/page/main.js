// Open the file in the address, or the one that the command named, or else the first screen.

import { ask, linkTo, tell } from "./api.js";
import { receive } from "./desk.js";
import { watch } from "./files.js";
import { poll } from "./search.js";
import { showStart } from "./start.js";
import { goToSlip } from "./tables.js";
import { openTab, tabInAddress } from "./tabs.js";
import { goTo } from "./text.js";
import "./goals.js";
import "./allow.js";
import "./effects.js";
import "./length.js";
import "./picker.js";
import "./pieces.js";
import "./play.js";
import "./playtests.js";
import "./retune.js";
import "./setup.js";
import "./sliders.js";

/** @type {(selector: string, hidden: boolean) => void} */
const hide = (selector, hidden) =>
  document.querySelectorAll(selector).forEach((one) => one.toggleAttribute("hidden", hidden));

async function open() {
  const first = location.search ? "" : (await ask("first")).file;
  if (first) history.replaceState(null, "", linkTo(first));
  /** @type {import("./types.js").View | undefined} */
  const view = new URLSearchParams(location.search).has("file")
    ? await ask("view").catch(tell)
    : undefined;
  if (!view) return showStart();
  hide("[data-desk]", false);
  hide("[data-game]", !view.game_file);
  receive(view);
  if (view.faults[0]?.cell) goToSlip(view.faults[0]);
  else if (view.faults.length) goTo(view.faults[0]);
  else openTab(tabInAddress(), "tables", view.game ? "edit" : "text");
  poll();
  watch();
}

open().catch(tell);
