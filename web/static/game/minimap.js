// The land around the player, at one pixel a block, with a dot for each entity.
import { colorOf, css } from "./colors.js";
import { byId, contextOf, newContext } from "./dom.js";
import { oval } from "./sprites.js";
import { survey } from "./tiles.js";

const DOTS = new Map(Object.entries({ Sheep: "#fff", Wolf: "#e5383b", Toad: "#7b3fc4" }));

export class Minimap {
  /** @type {Map<string, HTMLCanvasElement>} */
  #columns = new Map();

  /** Forgets a column of chunks, or with no arguments all of them. @param {number} [x] @param {number} [z] */
  change(x, z) {
    if (x === undefined) this.#columns.clear();
    else this.#columns.delete(`${x},${z}`);
  }

  /** @param {import("../client/index.js").Mirror} mirror @param {{x: number, z: number}} middle */
  draw(mirror, middle) {
    const pen = contextOf(byId("map"));
    const size = pen.canvas.width;
    const [left, top] = [Math.round(middle.x - size / 2), Math.round(middle.z - size / 2)];
    pen.reset();
    pen.translate(-left, -top);
    let budget = 3;
    for (let z = top >> 5; z * 32 < top + size; z++) {
      for (let x = left >> 5; x * 32 < left + size; x++) {
        if (!this.#columns.has(`${x},${z}`) && budget-- > 0) this.#columns.set(`${x},${z}`, paintColumn(mirror.terrain, x * 32, z * 32));
        const picture = this.#columns.get(`${x},${z}`);
        if (picture) pen.drawImage(picture, x * 32, z * 32);
      }
    }
    for (const entity of mirror.entities.values()) {
      const [at, model] = [entity.get("Position"), entity.get("Model")?.Model ?? ""];
      if (!at || entity.has("Dead")) continue;
      pen.fillStyle = DOTS.get(model) ?? colorOf(entity.get("Nameplate")?.Text ?? model);
      const width = model === "Sheep" ? 1.5 : 3;
      pen.fillRect(at.X - width / 2, at.Z - width / 2, width, width);
    }
    oval(pen, "#101920", middle.x, middle.z, 4);
    oval(pen, "#c9f7b8", middle.x, middle.z, 2.5);
  }
}

/** @param {import("./tiles.js").Land} land @param {number} left @param {number} top */
function paintColumn(land, left, top) {
  const pen = newContext(32, 32);
  for (let i = 0; i < 32 * 32; i++) {
    const tile = survey(land, left + (i & 31), top + (i >> 5));
    if (!tile) continue;
    pen.fillStyle = css(tile.leaves?.color ?? tile.color);
    pen.fillRect(i & 31, i >> 5, 1, 1);
  }
  return pen.canvas;
}
