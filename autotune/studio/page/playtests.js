// The games that were played by hand, and the playtest sheet that is open.

import { address, ask, MOST_UPLOADED, packed, Refused, tell } from "./api.js";
import { announce, desk, on } from "./desk.js";
import { button, byId, html, paragraphs, show } from "./dom.js";

/** @import { Marks, Playtests, PlaytestSheet } from "./types.js" */

const TOO_LARGE = { problem: "This file is over 7 MB.", fix: "Save its one worksheet as CSV." };
let queue = Promise.resolve(); // requests take turns, so that their answers come in order
let askedAt = -1; // the revision
let isAboutToForget = false;
let isInUse = false; // with no game played and no sheet opened, an edit changes nothing here

/** @type {(name: string, given?: object) => Promise<void>} */
function request(name, given) {
  const send = async () => {
    if (!desk.view.game) return;
    /** @type {Playtests} */
    const answer = await ask(name, given);
    if (answer.revision < desk.view.revision) return; // the edit may have cut it short
    desk.playtests = answer;
    isInUse ||= Boolean(answer.sheet || answer.by_other_rules);
    isAboutToForget = false;
    announce("playtests");
  };
  return (queue = queue.then(send).catch(tell));
}

/** @param {number} count */
const games = (count) => `${count.toLocaleString("en")} game${count === 1 ? "" : "s"}`;

// The games that were played by hand

/** @type {(rows: "games" | "turns", words: string) => HTMLElement} */
function download(rows, words) {
  const stem = desk.view.game_file?.replace(/^.*\/|\.[^.]*$/g, "");
  const href = address(`played/${rows}.csv`);
  return html("a", { class: "button", href, download: `${stem}_${rows}.csv` }, words);
}

/** It takes two presses, since Undo can't bring them back. @param {number} count */
function forgetButton(count) {
  const click = (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1) return;
    if (isAboutToForget) request("forget_games").then(() => byId("new-game").focus());
    isAboutToForget = true;
    render();
  };
  const blur = () => {
    if (!isAboutToForget) return; // as when it is taken off the page
    isAboutToForget = false;
    render();
  };
  const words = isAboutToForget ? `Really forget ${games(count)}?` : "Forget";
  return html("button", { click, blur }, words);
}

/** @param {Playtests} playtests */
function playedParts({ played, by_other_rules, has_turns, trouble }) {
  const words = [
    played && `You have played ${games(played)} by these rules.`,
    by_other_rules && `Put aside, since the rules have changed: ${games(by_other_rules)}.`,
  ];
  return [
    html("p", { class: "faint" }, words.filter(Boolean).join(" ")),
    trouble && html("p", { class: "slip" }, trouble),
    played > 0 &&
      html(
        "div",
        { class: "row" },
        download("games", "Download games"),
        has_turns && download("turns", "Download turns"),
        forgetButton(played),
      ),
  ];
}

// The sheet on the plot

/** @param {Marks} marks */
function legend({ finished, unfinished, unfinished_words }) {
  /** @type {(dot: string, pairs: [number, number][], words: string) => HTMLElement | false} */
  const entry = (dot, pairs, words) => {
    const count = pairs.reduce((sum, [, own]) => sum + own, 0);
    const sign = html("span", { class: "dot", "aria-hidden": "true" }, dot);
    return count > 0 && html("span", {}, sign, ` ${count.toLocaleString("en")} ${words}`);
  };
  return [entry("●", finished, "finished"), entry("○", unfinished, unfinished_words)];
}

/** @param {PlaytestSheet} sheet */
function worksheetList({ tab, tabs }) {
  const change = (/** @type {any} */ event) =>
    request("pick_worksheet", { tab: tabs[event.currentTarget.selectedIndex] });
  const choices = tabs.map((name) => html("option", { selected: name === tab }, name));
  return html("select", { change, "aria-label": "Worksheet" }, ...choices);
}

/** @param {PlaytestSheet} sheet */
function sheetParts(sheet) {
  const { file, marks, fault, notes } = sheet;
  const hasNoPlot = marks && desk.figures && !(marks.length ?? desk.figures.length);
  return [
    html(
      "p",
      { class: "row", "data-key": "legend" },
      html("b", {}, file || "Played here"),
      sheet.tabs.length > 1 && worksheetList(sheet),
      ...(marks ? legend(marks) : []),
    ),
    fault && html("p", { class: "slip" }, `${fault.problem} ${fault.fix}`),
    html(
      "div",
      { class: "faint" },
      ...paragraphs(marks?.left_out ?? []),
      hasNoPlot && html("p", {}, "There is no plot of this game's length to show them on."),
    ),
    notes.length > 0 &&
      html(
        "details",
        { class: "faint", open: byId("sheet").querySelector("details")?.open },
        html("summary", {}, "How the sheet was read"),
        ...paragraphs(notes),
      ),
  ];
}

async function open() {
  const [file] = byId("sheet-file").files;
  byId("sheet-file").value = ""; // so that the same file can be picked again
  if (!file) return;
  if (file.size > MOST_UPLOADED) throw new Refused(TOO_LARGE);
  isInUse = true;
  request("open_playtests", { file: await packed(file) });
}

function close() {
  byId("sheet").querySelector("[data-key=open]").focus();
  request("close_playtests");
}

function render() {
  const { playtests } = desk;
  const sheet = playtests?.sheet;
  show(byId("played"), ...(playtests ? playedParts(playtests) : []));
  show(
    byId("sheet"),
    ...(sheet ? sheetParts(sheet) : []),
    html(
      "p",
      { class: "row", "data-key": "buttons" },
      button("Open a playtest sheet", () => byId("sheet-file").click(), { "data-key": "open" }),
      sheet?.file && button("Close it", close),
    ),
  );
}

/** After the figures, which come first. */
function follow() {
  const { figures, playtests } = desk;
  if (!figures || figures.fault || figures.revision === askedAt) return;
  askedAt = figures.revision;
  if (!playtests || isInUse) request("playtests");
}

byId("sheet-file").addEventListener("change", () => open().catch(tell));
on("played", () => {
  isInUse = true;
  request("playtests");
});
on("figures", follow);
on("playtests", render);
render();
