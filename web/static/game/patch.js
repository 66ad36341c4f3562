// Paints a square of terrain.
import { css, lit, mix, noise } from "./colors.js";
import { newContext } from "./dom.js";
import { oval } from "./sprites.js";
import { survey } from "./tiles.js";

/** @import { Land, Tile } from "./tiles.js" */

/** The side of a patch, in blocks. */
export const PATCH = 16;
/** Tiles outside a patch that can draw into it. */
const MARGIN = 2;
const SPAN = PATCH + 2 * MARGIN;

/** A square of terrain, as two pictures: what entities stand on, and what hangs over them. */
export class Patch {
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

/** @param {CanvasRenderingContext2D} pen @param {Tile} tile */
function paintDetail(pen, { x, z, color, depth, green, shines, plant }) {
  const [spotX, spotZ] = [x + 0.2 + 0.6 * noise(x, z, 1), z + 0.4 + 0.4 * noise(x, z, 2)];
  if (shines) {
    oval(pen, "#6b4a2b", x + 0.5, z + 0.5, 0.5);
    oval(pen, css(color), x + 0.5, z + 0.5, 0.38);
    oval(pen, "#fffef5", x + 0.5, z + 0.5, 0.22);
  } else if (plant) {
    for (let petal = 0; petal < 5; petal++)
      oval(pen, css(plant), spotX + 0.09 * Math.sin(petal * 1.257), spotZ + 0.09 * Math.cos(petal * 1.257), 0.065);
    oval(pen, "#f5c542", spotX, spotZ, 0.05);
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
    oval(pen, css(lit(color, noise(x, z) < 0.5 ? -0.1 : 0.2)), spotX, spotZ, 0.03 + 0.05 * noise(x, z, 3));
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Tile[]} tiles */
function paintLeaves(pen, tiles) {
  const clumps = tiles.flatMap(({ x, z, leaves }) =>
    leaves ? [{ ...leaves, x: x + 0.35 + 0.3 * noise(x, z, 4), z: z + 0.1 + 0.3 * noise(x, z, 5), size: 0.7 + 0.2 * noise(x, z) }] : [],
  );
  for (const { x, z, color, size } of clumps) oval(pen, css(lit(color, -0.45)), x, z + 0.2, size + 0.04);
  for (const { x, z, color, size } of clumps.sort((a, b) => a.height - b.height)) {
    oval(pen, css(lit(color, -0.16)), x, z, size);
    oval(pen, css(color), x - 0.06, z - 0.13, size * 0.8);
    oval(pen, css(lit(color, 0.1)), x - 0.18, z - 0.3, size * 0.42);
  }
  return pen;
}
