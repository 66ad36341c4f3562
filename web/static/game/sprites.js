// The art. Each sprite faces right, stands at the origin, and is measured in blocks with Y pointing down.
import { assetHash } from "../client/index.js";

/** @typedef {{stride: number, color: string}} Pose stride swings from -1 to 1 as it walks */
/** @typedef {{height: number, draw: (pen: CanvasRenderingContext2D, pose: Pose) => void}} Sprite */

const INK = "#23262e";

/** @param {CanvasRenderingContext2D} pen @param {string} color @param {number} x @param {number} y @param {number} width */
export function oval(pen, color, x, y, width, height = width, tilt = 0) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.ellipse(x, y, width, height, tilt, 0, 7);
  pen.fill();
}

/** @type {Map<string, Path2D>} */
const paths = new Map();

/** Fills an SVG path, or with a width strokes it. @param {CanvasRenderingContext2D} pen @param {string} color @param {string} outline */
export function shape(pen, color, outline, width = 0) {
  const path = paths.get(outline) ?? new Path2D(outline);
  paths.set(outline, path);
  if (width === 0) {
    pen.fillStyle = color;
    pen.fill(path);
    return;
  }
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineCap: "round" });
  pen.stroke(path);
}

/** @param {CanvasRenderingContext2D} pen @param {string} color @param {number[]} hips @param {number} stride */
function legs(pen, color, hips, stride) {
  Object.assign(pen, { strokeStyle: color, lineWidth: 0.11, lineCap: "round" });
  pen.beginPath();
  for (const [i, x] of hips.entries()) {
    pen.moveTo(x, -0.32);
    pen.lineTo(x + 0.11 * stride * (i % 2 ? 1 : -1), -0.04);
  }
  pen.stroke();
}

/** @type {Sprite} */
const sheep = {
  height: 0.95,
  draw(pen, { stride }) {
    legs(pen, "#3b3640", [-0.26, -0.14, 0.12, 0.24], stride);
    shape(pen, "#d9d5d0", "M-.33-.4H.22", 0.42);
    for (let i = 0; i < 8; i++) oval(pen, "#fbf8f0", -0.05 + 0.31 * Math.cos(i * 0.785), -0.56 + 0.15 * Math.sin(i * 0.785), 0.18);
    oval(pen, "#fbf8f0", -0.05, -0.56, 0.25);
    oval(pen, "#3b3640", 0.43, -0.58, 0.2, 0.155, 0.5);
    oval(pen, "#3b3640", 0.25, -0.62, 0.11, 0.05, -0.6);
    oval(pen, "#fff", 0.36, -0.75, 0.11, 0.08);
    oval(pen, "#fff", 0.47, -0.61, 0.032);
  },
};

/** @type {Sprite} */
const wolf = {
  height: 1.15,
  draw(pen, { stride }) {
    legs(pen, "#3a4152", [-0.38, -0.25, 0.17, 0.3], stride * 1.4);
    oval(pen, "#4b5468", -0.66, -0.62, 0.27, 0.11, 0.5 + 0.2 * stride);
    shape(pen, "#59637a", "M-.3-.5L.2-.53", 0.42);
    shape(pen, "#434b5e", "M-.3-.66L.15-.7", 0.12);
    oval(pen, "#c7ccd6", 0.3, -0.48, 0.15, 0.19);
    shape(pen, "#3a4152", "M.24-.82L.27-1.14L.44-.9ZM.42-.88L.53-1.13L.6-.82Z");
    oval(pen, "#667189", 0.43, -0.74, 0.23, 0.2);
    shape(pen, "#c7ccd6", "M.55-.66H.74", 0.15);
    oval(pen, INK, 0.8, -0.69, 0.05);
    oval(pen, "#ffd23e", 0.52, -0.79, 0.055, 0.035, 0.5);
  },
};

/** @type {Sprite} */
const toad = {
  height: 0.7,
  draw(pen, { stride }) {
    pen.translate(0, -0.12 * Math.abs(stride));
    oval(pen, "#55307e", 0, -0.06, 0.42, 0.08);
    oval(pen, "#8d5bc4", 0, -0.25, 0.36, 0.24);
    oval(pen, "#f0dfa8", 0.14, -0.14, 0.2, 0.11);
    oval(pen, "#6d41a0", -0.24, -0.14, 0.16, 0.12);
    shape(pen, "#c8f25a", "M-.2-.35h.01M-.06-.27h.01M-.27-.17h.01", 0.08);
    for (const x of [0.02, 0.23]) {
      oval(pen, "#8d5bc4", x, -0.47, 0.115);
      oval(pen, "#fff6c9", x + 0.015, -0.48, 0.08);
      oval(pen, INK, x + 0.03, -0.48, 0.04);
    }
  },
};

/** @type {Sprite} */
const person = {
  height: 1.6,
  draw(pen, { stride, color }) {
    legs(pen, "#4a3526", [-0.1, 0.1], stride);
    shape(pen, color, "M-.17-.92H.17Q.34-.55.34-.22Q0-.12-.36-.22Q-.34-.55-.17-.92Z");
    shape(pen, "#00000026", "M-.17-.92H-.07Q-.16-.55-.14-.17L-.36-.22Q-.34-.55-.17-.92Z");
    shape(pen, "#6b4526", "M.46-.03V-1.25a.12.12 0 1 1 .24 0", 0.07);
    oval(pen, "#f7d2ab", 0.43, -0.62, 0.075);
    oval(pen, "#f7d2ab", 0.02, -1.03, 0.22);
    shape(pen, INK, "M.04-1.03v.04M.16-1.03v.04", 0.05);
    oval(pen, "#d8a94e", 0, -1.19, 0.39, 0.095);
    shape(pen, "#edc56a", "M-.21-1.2Q-.2-1.5 0-1.5Q.2-1.5.21-1.2Z");
    shape(pen, color, "M-.18-1.24H.18", 0.07);
  },
};

/** @type {Sprite} */
const critter = {
  height: 0.95,
  draw(pen, { stride, color }) {
    legs(pen, INK, [-0.14, 0.14], stride);
    oval(pen, color, 0, -0.52, 0.38, 0.36);
    oval(pen, "#ffffff40", -0.13, -0.7, 0.13, 0.08, -0.6);
    for (const x of [0.04, 0.24]) {
      oval(pen, "#fff", x, -0.55, 0.09);
      oval(pen, INK, x + 0.025, -0.55, 0.045);
    }
  },
};

/** @type {Sprite} */
const cube = {
  height: 0.95,
  draw(pen, { color }) {
    shape(pen, color, "M-.4 0V-.9H.4V0Z");
    shape(pen, "#00000040", "M-.4 0V-.35H.4V0Z");
  },
};

/** @type {Sprite} */
const gem = {
  height: 0.8,
  draw(pen, { color }) {
    shape(pen, color, "M0-.1L-.25-.42L0-.75L.25-.42Z");
    shape(pen, "#ffffff60", "M0-.1L-.25-.42L0-.75Z");
  },
};

/** The server lists a model's id only if it has a file, so each is also known by its hash. */
const MODELS = new Map(
  Object.entries({ Sheep: sheep, Wolf: wolf, Toad: toad, Shepherd: person, Human: person, Player: person }).flatMap(([id, sprite]) => [
    [id, sprite],
    [assetHash(id), sprite],
  ]),
);

/** @param {string} model */
export const spriteOfModel = (model) => MODELS.get(model) ?? critter;

/** Finds something to draw for any entity. @param {import("../client/index.js").Entity} entity */
export function spriteOf(entity) {
  const model = entity.get("Model")?.Model;
  if (model) return spriteOfModel(model);
  if (entity.has("Block")) return cube;
  if (!entity.has("EntityStats")) return gem;
  return entity.has("Nameplate") ? person : critter;
}
