// Calls to the host, and what the page remembers across a refresh.

/** @import {Outcome} from "./types.js" */
import { byId } from "./dom.js";

/**
 * The secret stays in this entry of the tab's history. Web storage is shared with the game's page, and cookies with other ports.
 * @type {{secret?: string, view?: string}}
 */
export const remembered = { ...history.state };

/** @param {typeof remembered} changes */
export function remember(changes) {
  history.replaceState(Object.assign(remembered, changes), "", location.pathname);
}

/** Moves a link's secret out of the address bar, and reports whether there was one. */
export function takeSecret() {
  const secret = location.hash.slice(1);
  if (secret) remember({ secret });
  return secret !== "";
}

/** An answer that says no, unlike a host that does not answer. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} name
 * @param {object} request
 * @param {number} patience in seconds
 * @returns {Promise<any>}
 */
export async function call(name, request = {}, patience = 10) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${remembered.secret}` },
    body: JSON.stringify(request),
    signal: AbortSignal.timeout(patience * 1000),
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.Error, response.status);
  return answer;
}

/** Tells the page's parts that something has changed, so that they refresh at once. */
export const changes = new EventTarget();

export function announceChange() {
  changes.dispatchEvent(new Event("change"));
}

/**
 * Makes a call that changes something, and shows what came of it.
 * @param {string} name
 * @param {object} request
 * @returns {Promise<Outcome | undefined>} nothing if it failed
 */
export async function act(name, request = {}) {
  try {
    const outcome = await call(name, request, 300);
    toast(outcome.Message, false);
    return outcome;
  } catch (error) {
    toast(messageOf(error), true);
  } finally {
    announceChange();
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Refusal ? error.message : "The host does not answer.";
}

let toastTimer = 0;

/** @param {string} text @param {boolean} failed */
export function toast(text, failed) {
  const element = byId("toast");
  element.textContent = text;
  element.className = failed ? "bad" : "";
  element.hidden = !text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.toggleAttribute("hidden", true), failed ? 8000 : 2500);
}
