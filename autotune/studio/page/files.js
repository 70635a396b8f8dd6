// Undo, saving, printing, and files that change outside the studio.

import { address, ask, Refused, tell } from "./api.js";
import { change, desk, on, receive, settled, noteLearning } from "./desk.js";
import { byId, toast } from "./dom.js";
import { isTyping } from "./fields.js";
import { askForName } from "./naming.js";
import { recalled, remember } from "./storage.js";

const WATCH_MS = 1500;

/** Sheets are dealt with first, and are never overwritten. @param {string[]} files */
function showOutside(files) {
  const hasSheets = files.some((file) => ![desk.view.file, desk.view.game_file].includes(file));
  byId("keep-both").hidden = !hasSheets;
  byId("keep-mine").hidden = hasSheets;
  byId("outside").hidden = !files.length;
  byId("outside-words").textContent = `${files.join(" and ")} changed outside the studio.`;
}

async function takeFromDisk() {
  const isMade = await change("take_from_disk");
  if (isMade) showOutside([]);
  return isMade;
}

async function keepBoth() {
  const made = (/** @type {import("./types.js").View} */ { overruled = [] }) => {
    const clashes = `The sheet's version stays where both had changed: ${overruled.join("; ")}.`;
    toast(
      overruled.length ? clashes : "This has the sheet's changes and yours. It is not saved yet.",
    );
    showOutside([]);
  };
  if (await settled()) change("merge_sheets", {}, { made });
}

/** @param {boolean} overwrite */
async function save(overwrite) {
  if (!(await settled())) return;
  try {
    const view = await ask("save", { overwrite });
    if (!desk.waiting && view.revision >= desk.view.revision) receive(view);
    showOutside([]);
    const saved = view.faults.length ? "Saved, with something still to mend." : "Saved.";
    toast([saved, ...(view.notes_on_saving ?? [])].join(" "));
  } catch (error) {
    if (error instanceof Refused && error.fault.outside) showOutside([error.fault.text ?? ""]);
    tell(error);
  }
}

async function saveAs() {
  if (!(await settled())) return;
  const name = desk.view.game?.title ?? desk.view.title;
  askForName({ title: "Save as a new game", verb: "Save", request: "save_as", name });
}

export async function watch() {
  const now = await ask("watch").catch(() => null);
  noteLearning(now?.learning ?? "");
  const isCurrent = now && !desk.waiting && now.revision >= desk.view.revision;
  if (isCurrent && now.revision > desk.view.revision) {
    await change("view"); // another tab has changed it
  } else if (isCurrent && now.outside.length && !now.has_own_work) {
    const words = `${now.outside.join(" and ")} changed outside the studio. This is the new version.`;
    if (await takeFromDisk()) toast(words);
  } else if (isCurrent) showOutside(now.outside);
  if (byId("gone").hidden) setTimeout(watch, WATCH_MS);
}

/** A link to the report or the kit waits for what has just been typed. @param {any} event */
async function follow(event) {
  if (!desk.waiting) return;
  event.preventDefault();
  const { href } = event.currentTarget;
  const other = window.open(); // at once, or the browser would block it
  await settled();
  other?.location.assign(href);
}

function render() {
  const { view } = desk;
  const title = view.game?.title ?? view.title;
  document.title = `${view.unsaved ? "• " : ""}${title} – autotune studio`;
  byId("title").textContent = title;
  byId("files").textContent = [view.game_file, view.file].filter(Boolean).join(" · ");
  byId("save").textContent = view.unsaved ? "Save" : "Saved";
  byId("save").classList.toggle("strong", view.unsaved);
  byId("undo").disabled = !view.can.undo;
  byId("redo").disabled = !view.can.redo;
  byId("report").href = address("report");
  byId("kit").href = `${address("kit.pdf")}&paper=${byId("paper").value}`;
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const isOurs = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (!isOurs || !desk.view || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  const hasOwnUndo = isTyping() || document.activeElement?.matches("textarea:not(#cell-box)");
  if (key === "s") save(false);
  else if ((key === "z" || key === "y") && !hasOwnUndo)
    change("step", { back: key === "z" && !event.shiftKey });
  else return;
  event.preventDefault();
}

const clicks = {
  undo: () => change("step", { back: true }),
  redo: () => change("step", { back: false }),
  save: () => save(false),
  "save-as": saveAs,
  "keep-mine": () => save(true),
  "keep-both": keepBoth,
  "take-theirs": takeFromDisk,
  report: follow,
  kit: follow,
};
for (const [id, click] of Object.entries(clicks)) byId(id).addEventListener("click", click);
const usualPaper = /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4";
byId("paper").value = recalled("paper") ?? usualPaper;
byId("paper").addEventListener("change", () => {
  remember("paper", byId("paper").value);
  render();
});
addEventListener("keydown", shortcut);
on("view", render);
