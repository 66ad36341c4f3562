// What shows for a moment and is gone: numbers, motes and beams.
import { oval } from "./sprites.js";

/** @import { Actor } from "./actor.js" */
/** @import { Camera } from "./camera.js" */

const MAX_SHOWN = 300;

export class Flourishes {
  /** Each is drawn with its age, from 0 to 1. @type {{start?: number, seconds: number, draw: (age: number) => void}[]} */
  #shown = [];
  #camera;

  /** @param {Camera} camera */
  constructor(camera) {
    this.#camera = camera;
  }

  /** @param {Actor} near @param {number} seconds @param {(age: number) => void} draw */
  #add(near, seconds, draw) {
    if (this.#shown.length < MAX_SHOWN && this.#camera.sees(near) && !document.hidden) this.#shown.push({ seconds, draw });
  }

  /** @param {Actor} actor @param {string} text @param {string} color */
  float(actor, text, color, size = 16) {
    const camera = this.#camera;
    const side = Math.random() < 0.5 ? -1 : 1;
    this.#add(actor, 1.1, (age) => {
      camera.pen.globalAlpha = Math.min(1, 3 * (1 - age));
      camera.inPixels(actor.x + side * (0.9 + 0.4 * age), actor.z - 0.4 - 1.4 * Math.sqrt(age), () =>
        camera.write(text, 0, 0, size, color),
      );
    });
  }

  /** @param {Actor} actor @param {string} color @param {number} count @param {number} radius in blocks */
  burst(actor, color, count, radius) {
    const { pen } = this.#camera;
    const turn = Math.random() * 7;
    this.#add(actor, 0.6, (age) => {
      pen.globalAlpha = 1 - age * age;
      for (let i = 0; i < count; i++) {
        const [angle, far] = [turn + i * 2.4, radius * Math.sqrt(age) * (0.6 + (0.4 * i) / count)];
        oval(
          pen,
          color,
          actor.x + far * Math.cos(angle),
          actor.z - 0.5 - 0.4 * age + far * Math.sin(angle),
          0.13 * radius * (1 - 0.7 * age),
        );
      }
    });
  }

  /** @param {Actor} from @param {Actor} to @param {string} color */
  beam(from, to, color) {
    const { pen } = this.#camera;
    const kinks = Array.from({ length: 8 }, (_, i) => (i % 7 === 0 ? 0 : (i % 2 ? 0.3 : -0.3) * Math.random()));
    this.#add(from, 0.4, (age) => {
      const [east, south] = [to.x - from.x, to.z - to.height / 2 - (from.z - 1)];
      const length = Math.hypot(east, south) || 1;
      pen.beginPath();
      for (const [i, kink] of kinks.entries()) {
        pen.lineTo(from.x + (east * i) / 7 - (south / length) * kink, from.z - 1 + (south * i) / 7 + (east / length) * kink);
      }
      Object.assign(pen, { globalAlpha: 1 - age * age, lineCap: "round", lineJoin: "round" });
      for (const [strokeStyle, lineWidth] of [
        [`${color}50`, 0.36],
        [color, 0.15],
        ["#fff", 0.05],
      ])
        Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    });
  }

  /** @param {number} now in seconds */
  draw(now) {
    this.#shown = this.#shown.filter((flourish) => {
      flourish.start ??= now;
      const age = (now - flourish.start) / flourish.seconds;
      if (age < 1) flourish.draw(age);
      return age < 1;
    });
    this.#camera.pen.globalAlpha = 1;
  }
}
