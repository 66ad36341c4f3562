// The entity that the panel shows, and that the map marks.

import { announceChange } from "./api.js";
import { button, byId } from "./dom.js";

export let selected = "";

/** @param {string} entity or "" for none */
export function select(entity) {
  selected = entity;
  byId("detail").hidden = !entity;
  announceChange();
}

/** @param {string} entity @param {string} text */
export function linkTo(entity, text = entity) {
  return button(text, () => select(entity), "link");
}
