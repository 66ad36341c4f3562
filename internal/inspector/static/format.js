// Spells numbers and names, and gives things their colours.

/** @import {Looks} from "./types.js" */

export const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
export const decimal = new Intl.NumberFormat("en", { maximumFractionDigits: 2, useGrouping: false }).format;
export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

/** @param {number} ms */
export function millis(ms) {
  return `${ms.toFixed(ms < 1 ? 3 : ms < 10 ? 2 : 1)} ms`;
}

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(count, 1)) / 10));
  return `${(count / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** @param {number} count @param {string} one @param {string} many */
export function counted(count, one, many = `${one}s`) {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

/** Parts a name such as acme:storm/Cloud into its mod, or "", and the rest. @param {string} name */
export function splitName(name) {
  const slash = name.lastIndexOf("/");
  return [name.slice(0, Math.max(slash, 0)), name.slice(slash + 1)];
}

/** @param {Looks} entity */
export function titleOf(entity) {
  return entity.Name || entity.Model || "Entity";
}

const palette = ["#6cc1f5", "#f5c563", "#c49bfa", "#ff9db5", "#5eead4", "#ff9f5a", "#d5e86b", "#8fa3ff"];

/** Returns a function that hands out colours in the order in which names come. @param {string} plain the name that stays grey */
function colorer(plain) {
  /** @type {Map<string, string>} */
  const given = new Map([[plain, "#a9b8be"]]);
  return (/** @type {string} */ name) => {
    const color = given.get(name) ?? palette[(given.size - 1) % palette.length];
    given.set(name, color);
    return color;
  };
}

export const colorOfMod = colorer("host");
const colorOfModel = colorer("");

/** @param {Looks} entity */
export function colorOfEntity(entity) {
  return entity.Player ? "#ffffff" : colorOfModel(entity.Model ?? "");
}
