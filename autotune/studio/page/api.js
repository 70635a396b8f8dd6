// Asking the server.

import { byId, toast } from "./dom.js";

export class Refused extends Error {
  /** @param {import("./types.js").Fault} fault */
  constructor(fault) {
    super(`${fault.problem} ${fault.fix}`);
    this.fault = fault;
  }
}

/** @param {string} path */
export function address(path) {
  const file = new URLSearchParams(location.search).get("file") ?? "";
  return `${path}?${new URLSearchParams({ file })}`;
}

/** @type {(name: string, given?: object) => Promise<any>} */
export async function ask(name, given = {}) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(given),
  };
  const response = await fetch(address(`ask/${name}`), request).catch(() => null);
  byId("gone").hidden = Boolean(response) && response?.status !== 403;
  if (!response?.ok) {
    const problem = response
      ? "That failed, by a fault in autotune itself."
      : "The studio isn't answering.";
    throw new Refused({ problem, fix: "The terminal may say more." });
  }
  const answer = await response.json();
  if (answer.refused) throw new Refused(answer.refused);
  return answer;
}

/** For the end of a chain of promises. @param {unknown} error */
export function tell(error) {
  if (!(error instanceof Refused)) throw error;
  toast(error.message);
}
