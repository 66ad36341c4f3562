// The log of chat and news, and the line in which the player types.
import { byId, element } from "./dom.js";

/** @import { Client, Type } from "../client/index.js" */
/** @import { Value } from "../client/types.js" */

const MAX_LINES = 100;
/** The class of a line, by the Kind of its ChatMessage. */
const KINDS = ["said", "notice", "notice", "error"];

const line = /** @type {HTMLInputElement} */ (byId("line"));
/** The last line that was sent, which the up arrow brings back. */
let lastLine = "";

/** Adds to the log. @param {string} text @param {string} [kind] @param {string} [sender] */
export function note(text, kind = "notice", sender = "") {
  const log = byId("log");
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  log.append(element("li", kind, ...(sender ? [element("bdi", "", sender), ": "] : []), text));
  if (log.childElementCount > MAX_LINES) log.firstElementChild?.remove();
  if (isAtEnd || document.activeElement !== line) log.scrollTop = log.scrollHeight;
}

addEventListener("keydown", (event) => {
  if (byId("hud").inert || event.target !== document.body) return;
  if (event.key === "Enter") event.preventDefault();
  if (event.key === "Enter" || event.key === "/") line.focus();
});
line.addEventListener("keydown", (event) => {
  if (event.key === "Escape") line.blur();
  if (event.key === "ArrowUp") {
    event.preventDefault();
    line.value = lastLine;
  }
});
line.onblur = () => requestAnimationFrame(() => byId("log").scrollTo(0, byId("log").scrollHeight));
byId("talk").onclick = () => line.focus();

/** Sends what the player types over this connection. @param {Client} client */
export function chatThrough(client) {
  byId("say").onsubmit = (event) => {
    event.preventDefault();
    lastLine = line.value.trim();
    try {
      if (lastLine) client.send("ChatInput", { Text: lastLine });
    } catch (error) {
      note(`That was not sent. ${/** @type {Error} */ (error).message}`, "error");
      return;
    }
    line.value = "";
    line.blur();
  };
}

/** @param {Type} type @param {Value} value */
export function hearChat(type, value) {
  if (type.name === "ChatMessage") note(value.Text, KINDS[value.Kind], value.Sender);
}
