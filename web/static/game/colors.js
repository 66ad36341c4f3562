/** Red, green and blue, from 0 to 255. @typedef {number[]} Rgb */

/** Reads "#rrggbb" or "#rrggbbaa". @param {string} color */
export function parse(color) {
  const [r, g, b, alpha = 255] = (color.match(/[0-9a-f]{2}/gi) ?? ["80", "80", "80"]).map((pair) => Number.parseInt(pair, 16));
  return { rgb: [r, g, b], alpha: alpha / 255 };
}

/** @param {Rgb} from @param {Rgb} to @param {number} share */
export const mix = (from, to, share) => from.map((value, i) => value + (to[i] - value) * share);

/** Moves a colour towards sunlight, or with a negative amount towards shade. @param {Rgb} rgb @param {number} amount */
export const lit = (rgb, amount) => mix(rgb, amount > 0 ? [250, 245, 170] : [10, 34, 44], Math.abs(amount));

/** @param {Rgb} rgb */
export const css = (rgb, alpha = 1) => `rgb(${rgb.map(Math.round).join(" ")} / ${alpha})`;

/** @param {number} color as 0xRRGGBB */
export const fromNumber = (color) => `#${(color & 0xffffff).toString(16).padStart(6, "0")}`;

const PALETTE = ["#e8705f", "#f0a64a", "#e9cf55", "#4fc3b0", "#58a6f0", "#8a8cf5", "#c084f0", "#f07fb6"];

/** Gives a name a colour, always the same one. @param {string} name */
export const colorOf = (name) => PALETTE[[...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0) % PALETTE.length];

/** Returns a number from 0 to 1 that depends only on its whole arguments. @param {number} x @param {number} z */
export function noise(x, z, salt = 0) {
  let n = Math.imul(x, 374761393) + Math.imul(z, 668265263) + Math.imul(salt, 1442695041);
  n = Math.imul(n ^ (n >>> 13), 1274126177);
  return ((n ^ (n >>> 16)) >>> 0) / 2 ** 32;
}
