// A made-up meadow, to look at before joining.
import { noise } from "./colors.js";
import { Ground } from "./ground.js";
import { oval, spriteOfModel } from "./sprites.js";

/** @param {string} Color */
const material = (Color, Solid = true, Opacity = 0) => ({ Id: "", Color, Solid, Opacity, Light: 0 });
const [grass, sand, water, daisy] = [material("#5d9b45"), material("#d9c88f"), material("#3a6fd0b0", false), material("#fff8e1", false)];
const SEA = -3;

/** @param {number} x @param {number} z */
const heightAt = (x, z) => Math.round(1.3 * Math.sin(x / 5 + Math.cos(z / 4)) + 2 - 10 * Math.exp(-((x + 13) ** 2 + (z - 7) ** 2) / 70));

const ground = new Ground({
  top: (x, z) => Math.max(SEA, heightAt(x, z) + 1),
  at(x, y, z) {
    const height = heightAt(x, z);
    const plant = y === height + 1 && height > SEA && noise(x, z, 9) < 0.06 ? daisy : undefined;
    const block = y > height ? plant : height > SEA ? grass : sand;
    return { block, fluid: !block && y <= SEA ? water : undefined, filler: 0, rotation: 0, level: 8, localLight: 0, globalLight: 15 };
  },
});

/** @param {import("./camera.js").Camera} camera @param {number} now in seconds */
export function drawBackdrop(camera, now) {
  const { pen } = camera;
  Object.assign(camera, { x: 0, z: 0 }).aim();
  ground.draw(camera, now);
  for (let i = 0; i < 16; i++) {
    const x = ((now * 0.7 + 44 * noise(i, 1)) % 44) - 22;
    const z = -10.5 + i * 1.4;
    if (z > -1 && x < -3) continue;
    pen.save();
    pen.translate(x, z);
    pen.scale(1.15, 1.15);
    oval(pen, "#0a222c38", 0, 0, 0.5, 0.16);
    spriteOfModel(i === 3 ? "Shepherd" : i === 5 ? "Wolf" : "Sheep").draw(pen, { stride: Math.sin(now * 5 + i), color: "#58a6f0" });
    pen.restore();
  }
}
