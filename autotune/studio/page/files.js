// Undo, saving, and files that change outside the studio.

import { address, ask, Refused, tell } from "./api.js";
import { change, desk, on, receive } from "./desk.js";
import { byId, toast } from "./dom.js";

const WATCH_MS = 1500;

/** @param {string[]} files */
function showOutside(files) {
  byId("outside").hidden = !files.length;
  byId("outside-words").textContent = `${files.join(" and ")} changed outside the studio.`;
}

async function takeFromDisk() {
  if (await change("take_from_disk")) showOutside([]);
}

/** @param {boolean} overwrite */
async function save(overwrite) {
  if (desk.waiting) await change("view");
  try {
    receive(await ask("save", { overwrite }));
    showOutside([]);
    toast("Saved.");
  } catch (error) {
    if (error instanceof Refused && error.fault.outside) showOutside([error.fault.text ?? ""]);
    tell(error);
  }
}

export async function watch() {
  const now = await ask("watch").catch(() => null);
  if (now && !desk.waiting) {
    if (now.outside.length && !desk.view.unsaved) {
      await takeFromDisk();
      toast(`${now.outside.join(" and ")} changed outside the studio. This is the new version.`);
    } else showOutside(now.outside);
    if (now.revision > desk.view.revision) await change("view"); // by another tab
  }
  if (byId("gone").hidden) setTimeout(watch, WATCH_MS);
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

byId("paper").value = /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4";
byId("paper").onchange = render;
byId("undo").onclick = () => change("step", { back: true });
byId("redo").onclick = () => change("step", { back: false });
byId("save").onclick = () => save(false);
byId("keep-mine").onclick = () => save(true);
byId("take-theirs").onclick = takeFromDisk;
addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && desk.view && event.key.toLowerCase();
  const isTyping = document.activeElement?.matches("textarea, [data-typing], [type=search]");
  if (key === "s") save(false);
  else if ((key === "z" || key === "y") && !isTyping)
    change("step", { back: key === "z" && !event.shiftKey });
  else return;
  event.preventDefault();
});
on("view", render);
