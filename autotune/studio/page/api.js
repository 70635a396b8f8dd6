// Asking the server.

import { byId, toast } from "./dom.js";

export class Refused extends Error {
  /** @param {import("./types.js").Fault} fault */
  constructor(fault) {
    super(`${fault.problem} ${fault.fix}`);
    this.fault = fault;
  }
}

/** By these the server knows a change from a tab that is behind another. */
export const tab = { name: String(Math.random()), revision: 0 };

/** @param {string} file */
export const linkTo = (file) => `?${new URLSearchParams({ file })}`;

/** @param {string} path */
export const address = (path) =>
  path + linkTo(new URLSearchParams(location.search).get("file") ?? "");

/** @type {(name: string, given?: object) => Promise<any>} */
export async function ask(name, given = {}) {
  const headers = {
    "Content-Type": "application/json",
    "Studio-Tab": tab.name,
    "Studio-Revision": String(tab.revision),
  };
  const request = { method: "POST", headers, body: JSON.stringify(given) };
  const response = await fetch(address(`ask/${name}`), request).catch(() => null);
  byId("gone").hidden = Boolean(response) && response?.status !== 403;
  const answer = response?.ok && (await response.json().catch(() => null));
  if (!answer) {
    const problem = response
      ? "That failed, by a fault in autotune itself."
      : "The studio isn't answering.";
    throw new Refused({ problem, fix: "The terminal may say more." });
  }
  if (answer.refused) throw new Refused(answer.refused);
  return answer;
}

/** For the end of a chain of promises. @param {unknown} error */
export function tell(error) {
  if (!(error instanceof Refused)) throw error;
  toast(error.message);
}

export const MOST_UPLOADED = 7_000_000; // bytes, which in base64 are within the server's largest request

/** @type {(file: File) => Promise<{name: string, base64: string}>} */
export const packed = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, base64: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () =>
      reject(new Refused({ problem: `${file.name} can't be read.`, fix: "Pick it again." }));
    reader.readAsDataURL(file);
  });
