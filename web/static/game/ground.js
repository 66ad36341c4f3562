// Draws terrain, from patches that are painted once and kept while they are in sight.
import { css, noise } from "./colors.js";
import { PATCH, Patch } from "./patch.js";

/** @import { Land, Tile } from "./tiles.js" */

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
