// Draws terrain from above, in patches that are painted once and kept while they are in sight. It goes by
// what a block's type says: colour, solidity, opacity and light.
import { css, lit, mix, noise, parse } from "./colors.js";
import { newContext } from "./dom.js";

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

const PATCH = 16;
/** Tiles outside a patch that can draw into it. */
const MARGIN = 2;
const SPAN = PATCH + 2 * MARGIN;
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

/** A square of terrain, as two pictures: what entities stand on, and what hangs over them. */
class Patch {
  /** @type {(Tile | undefined)[]} */
  #tiles;
  #left;
  #top;
  #scale;

  /** @param {Land} land @param {number} left @param {number} top @param {number} scale pixels to a block */
  constructor(land, left, top, scale) {
    this.#left = left;
    this.#top = top;
    this.#scale = scale;
    this.#tiles = Array.from({ length: SPAN * SPAN }, (_, i) =>
      survey(land, left - MARGIN + (i % SPAN), top - MARGIN + Math.floor(i / SPAN)),
    );
    const tiles = this.#tiles.filter((tile) => tile !== undefined);
    const leafy = tiles.filter((tile) => tile.leaves);
    this.wet = tiles.filter(({ x, z, depth }) => depth > 0 && noise(x, z) < 0.3 && x >> 4 === left >> 4 && z >> 4 === top >> 4);

    const pen = this.#newPen();
    for (const height of [...new Set(tiles.map((tile) => tile.height))].sort((a, b) => a - b)) {
      this.#paintTerrace(
        pen,
        tiles.filter((tile) => tile.height === height),
      );
    }
    for (const tile of tiles) paintDetail(pen, tile);
    this.#paintLight(pen);
    this.under = pen.canvas;
    this.over = leafy.length > 0 ? paintLeaves(this.#newPen(), leafy).canvas : undefined;
  }

  /** @param {number} x @param {number} z */
  tile(x, z) {
    const [column, row] = [x - this.#left + MARGIN, z - this.#top + MARGIN];
    return column >= 0 && column < SPAN ? this.#tiles[row * SPAN + column] : undefined;
  }

  #newPen() {
    const pen = newContext(PATCH * this.#scale, PATCH * this.#scale);
    pen.scale(this.#scale, this.#scale);
    pen.translate(-this.#left, -this.#top);
    return pen;
  }

  /** Paints the tiles of one height over the lower ones, with round corners, a rim, and a cliff to the south. @param {CanvasRenderingContext2D} pen @param {Tile[]} tiles */
  #paintTerrace(pen, tiles) {
    const outlines = tiles.map(({ x, z, height }) => {
      const rises = SIDES.map(([dx, dz]) => (this.tile(x + dx, z + dz)?.height ?? height) - height);
      return { rises, corners: rises.map((rise, side) => (rise < 0 && rises[(side + 1) % 4] < 0 ? 0.5 : 0)) };
    });
    /** @param {Tile} tile @param {number[]} corners @param {string} color */
    const slab = ({ x, z }, corners, color, south = 0, rim = 0, stretch = 0) => {
      pen.fillStyle = color;
      pen.beginPath();
      pen.roundRect(
        x - rim,
        z + south - rim - stretch,
        1 + 2 * rim,
        1 + 2 * (rim + stretch),
        corners.map((radius) => radius + rim),
      );
      pen.fill();
    };
    for (const [i, tile] of tiles.entries()) {
      const { rises, corners } = outlines[i];
      if (tile.depth > 0 || Math.min(...rises) >= 0) continue;
      const cliff = Math.max(0, Math.min(3, -rises[3])) * 0.2;
      const isShore = SIDES.some(([dx, dz]) => this.tile(tile.x + dx, tile.z + dz)?.depth);
      slab(tile, corners, isShore ? "#d3eff0" : css(lit(tile.color, -0.2)), cliff / 2, isShore ? 0.12 : 0.045, cliff / 2);
    }
    for (const [i, tile] of tiles.entries()) {
      const { rises, corners } = outlines[i];
      if (tile.depth > 0 || rises[3] >= 0) continue;
      const face = tile.shines ? [90, 62, 38] : lit(mix(tile.color, [130, 95, 55], 0.3), -0.22);
      slab(tile, corners, css(face), Math.min(3, -rises[3]) * 0.2);
    }
    for (const [i, tile] of tiles.entries()) {
      const { rises, corners } = outlines[i];
      slab(tile, corners, css(tile.color));
      // This is what the round corners of higher neighbours leave uncovered.
      for (const [side, [dx, dz]] of SIDES.entries()) {
        if (rises[side] > 0) pen.fillRect(tile.x + dx / 2, tile.z + dz / 2, 1, 1);
      }
    }
  }

  /** Light is painted at one pixel a tile, and blurs as it is stretched. @param {CanvasRenderingContext2D} pen */
  #paintLight(pen) {
    const light = newContext(SPAN, SPAN);
    for (const [i, tile] of this.#tiles.entries()) {
      if (!tile) continue;
      for (const color of [css([255, 214, 120], 0.5 * tile.glow ** 4), css([6, 30, 36], 0.4 * tile.shade)]) {
        light.fillStyle = color;
        light.fillRect(i % SPAN, Math.floor(i / SPAN), 1, 1);
      }
    }
    pen.drawImage(light.canvas, this.#left - MARGIN, this.#top - MARGIN + 0.4);
  }
}

/** West, north, east and south, so that each and the next meet at a corner, clockwise from the top left. */
const SIDES = [
  [-1, 0],
  [0, -1],
  [1, 0],
  [0, 1],
];

/** @param {CanvasRenderingContext2D} pen @param {string} color @param {number} x @param {number} z @param {number} radius */
function dot(pen, color, x, z, radius) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, z, radius, 0, 7);
  pen.fill();
}

/** @param {CanvasRenderingContext2D} pen @param {Tile} tile */
function paintDetail(pen, { x, z, color, depth, green, shines, plant }) {
  const [spotX, spotZ] = [x + 0.2 + 0.6 * noise(x, z, 1), z + 0.4 + 0.4 * noise(x, z, 2)];
  if (shines) {
    dot(pen, "#6b4a2b", x + 0.5, z + 0.5, 0.5);
    dot(pen, css(color), x + 0.5, z + 0.5, 0.38);
    dot(pen, "#fffef5", x + 0.5, z + 0.5, 0.22);
  } else if (plant) {
    for (let petal = 0; petal < 5; petal++)
      dot(pen, css(plant), spotX + 0.09 * Math.sin(petal * 1.257), spotZ + 0.09 * Math.cos(petal * 1.257), 0.065);
    dot(pen, "#f5c542", spotX, spotZ, 0.05);
  } else if (green && depth === 0 && noise(x, z) < 0.4) {
    Object.assign(pen, { strokeStyle: css(lit(color, noise(x, z) < 0.15 ? 0.25 : -0.18)), lineWidth: 0.05, lineCap: "round" });
    pen.beginPath();
    for (const lean of [-1, 0, 1]) {
      pen.moveTo(spotX + lean * 0.06, spotZ);
      pen.lineTo(spotX + lean * 0.12, spotZ - 0.19 + 0.06 * Math.abs(lean));
    }
    pen.stroke();
  } else if (depth === 0 && Math.max(...color) - Math.min(...color) < 25) {
    pen.fillStyle = css(lit(color, 0.08 + 0.14 * noise(x, z)));
    pen.beginPath();
    pen.roundRect(x + 0.05, z + 0.05, 0.9, 0.9, 0.16);
    pen.fill();
  } else if (!green && depth === 0) {
    dot(pen, css(lit(color, noise(x, z) < 0.5 ? -0.1 : 0.2)), spotX, spotZ, 0.03 + 0.05 * noise(x, z, 3));
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Tile[]} tiles */
function paintLeaves(pen, tiles) {
  const clumps = tiles.flatMap(({ x, z, leaves }) =>
    leaves ? [{ ...leaves, x: x + 0.35 + 0.3 * noise(x, z, 4), z: z + 0.1 + 0.3 * noise(x, z, 5), size: 0.7 + 0.2 * noise(x, z) }] : [],
  );
  for (const { x, z, color, size } of clumps) dot(pen, css(lit(color, -0.45)), x, z + 0.2, size + 0.04);
  for (const { x, z, color, size } of clumps.sort((a, b) => a.height - b.height)) {
    dot(pen, css(lit(color, -0.16)), x, z, size);
    dot(pen, css(color), x - 0.06, z - 0.13, size * 0.8);
    dot(pen, css(lit(color, 0.1)), x - 0.18, z - 0.3, size * 0.42);
  }
  return pen;
}

export class Ground {
  /** @type {Map<string, Patch>} */
  #patches = new Map();
  /** Patches that are out of date, and shown until they have been painted again. @type {Set<string>} */
  #stale = new Set();
  #scale = 0;

  /** @param {Land} land */
  constructor(land) {
    this.land = land;
  }

  /** Marks what a column of chunks touches, or with no arguments everything. @param {number} [columnX] @param {number} [columnZ] */
  change(columnX, columnZ) {
    /** @param {number} patch @param {number | undefined} column */
    const touches = (patch, column) => column === undefined || (patch >= 2 * column - 1 && patch <= 2 * column + 2);
    for (const key of this.#patches.keys()) {
      const [x, z] = key.split(",").map(Number);
      if (touches(x, columnX) && touches(z, columnZ)) this.#stale.add(key);
    }
  }

  /** @param {number} x @param {number} z */
  tile(x, z) {
    return this.#patches.get(`${x >> 4},${z >> 4}`)?.tile(x, z);
  }

  /** Draws what entities stand on, and returns a function that draws what hangs over them. @param {import("./camera.js").Camera} camera @param {number} now in seconds */
  draw({ pen, scale, bounds }, now) {
    if (scale !== this.#scale) this.#patches.clear();
    this.#scale = scale;
    const kept = new Map();
    // One frame repaints only so much, in case a mod edits blocks on every tick.
    const due = [...this.#stale].slice(0, 2);
    for (let z = Math.floor(bounds.top / PATCH); z * PATCH < bounds.bottom; z++) {
      for (let x = Math.floor(bounds.left / PATCH); x * PATCH < bounds.right; x++) {
        const key = `${x},${z}`;
        const patch = (!due.includes(key) && this.#patches.get(key)) || new Patch(this.land, x * PATCH, z * PATCH, scale);
        kept.set(key, patch);
        pen.drawImage(patch.under, x * PATCH, z * PATCH, PATCH, PATCH);
      }
    }
    for (const key of this.#stale) if (due.includes(key) || !kept.has(key)) this.#stale.delete(key);
    this.#patches = kept;
    for (const patch of kept.values()) for (const tile of patch.wet) drawRipple(pen, tile, now);

    return () => {
      for (const [key, { over }] of kept) {
        const [x, z] = key.split(",").map(Number);
        if (over) pen.drawImage(over, x * PATCH, z * PATCH, PATCH, PATCH);
      }
    };
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Tile} tile @param {number} now */
function drawRipple(pen, { x, z }, now) {
  const phase = (now * 0.35 + noise(x, z, 6)) % 1;
  pen.fillStyle = css([255, 255, 255], 0.45 * Math.sin(phase * Math.PI));
  pen.beginPath();
  pen.roundRect(x + 0.1 + 0.3 * phase, z + 0.45 + 0.3 * noise(x, z, 7), 0.25 + 0.25 * noise(x, z, 8), 0.06, 0.03);
  pen.fill();
}
