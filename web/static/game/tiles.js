// What is seen of terrain from above. It goes by what a block's type says: colour, solidity, opacity and light.
import { lit, mix, parse } from "./colors.js";

/** @import { Terrain } from "../client/index.js" */
/** @import { Rgb } from "./colors.js" */

/** @typedef {Pick<Terrain, "at" | "top">} Land */
/**
 * What is seen of one X and Z.
 * @typedef {object} Tile
 * @property {number} x
 * @property {number} z
 * @property {number} height of the solid ground
 * @property {Rgb} color
 * @property {number} depth of the fluid on it
 * @property {boolean} green
 * @property {boolean} shines
 * @property {number} glow from 0 to 1
 * @property {number} shade from 0 to 1
 * @property {Rgb} [plant] a block that is not solid, on the ground
 * @property {{color: Rgb, height: number}} [leaves] one above it
 */

/** How far down the eye looks for solid ground. */
const SIGHT = 32;

/** @param {Land} land @param {number} x @param {number} z @returns {Tile | undefined} */
export function survey(land, x, z) {
  const top = land.top(x, z);
  if (top === undefined) return undefined;
  /** @type {Tile} */
  const tile = { x, z, height: top, color: [20, 30, 40], depth: 0, green: false, shines: false, glow: 0, shade: 0 };
  let above = land.at(x, top + 1, z);
  let fluid;
  for (let y = top; y > top - SIGHT; y--) {
    const place = land.at(x, y, z);
    tile.height = y;
    if (place?.block?.Solid) {
      const { rgb } = parse(place.block.Color);
      tile.color = lit(rgb, Math.max(-0.3, Math.min(0.4, 0.1 + y * 0.05)));
      tile.green = rgb[1] > 1.2 * Math.max(rgb[0], rgb[2]);
      tile.shines = place.block.Light > 0;
      break;
    }
    if (place?.fluid) [fluid, tile.depth] = [fluid ?? place.fluid, tile.depth + 1];
    else if (place?.block && land.at(x, y - 1, z)?.block?.Solid && !place.block.Opacity) tile.plant = parse(place.block.Color).rgb;
    else if (place?.block) tile.leaves ??= { color: parse(place.block.Color).rgb, height: y };
    above = place;
  }
  tile.glow = Math.max(above?.localLight ?? 0, fluid?.Light ?? 0) / 15;
  tile.shade = fluid ? 0 : Math.min(3, 15 - (above?.globalLight ?? 15)) / 3;
  if (fluid) {
    const { rgb, alpha } = parse(fluid.Color);
    const surface = alpha < 1 ? mix(rgb, [70, 215, 215], 0.55 / tile.depth) : rgb;
    tile.color = lit(mix(tile.color, surface, 1 - (1 - alpha) ** (tile.depth + 0.4)), -Math.min(0.5, 0.07 * (tile.depth - 1)));
  }
  return tile;
}
