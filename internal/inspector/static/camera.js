// Where the map looks, and the dragging, pinching, scrolling and keys that move it.

/** @import {Area} from "./types.js" */

const farthest = 2 ** 25;

export class Camera {
  x = 0;
  z = 0;
  /** Pixels for one block. */
  scale = 6;

  /** @param {HTMLCanvasElement} canvas @param {() => void} moved @param {(x: number, y: number) => void} tapped in the canvas's pixels */
  constructor(canvas, moved, tapped) {
    this.canvas = canvas;
    this.moved = moved;
    this.followPointers(tapped);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
    };
    canvas.onkeydown = ({ key }) => {
      const [dx, dy] = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key] ?? [0, 0];
      this.pan(60 * dx, 60 * dy);
      this.zoom({ "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[key] ?? 1);
    };
  }

  /** @param {(x: number, y: number) => void} tapped */
  followPointers(tapped) {
    /** @type {Map<number, PointerEvent>} */
    const down = new Map();
    const gap = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    let travelled = 0;
    this.canvas.onpointerdown = (event) => {
      if (down.size === 0) travelled = 0;
      down.set(event.pointerId, event);
      this.canvas.setPointerCapture(event.pointerId);
    };
    this.canvas.onpointermove = (event) => {
      const was = down.get(event.pointerId);
      if (!was) return;
      const other = [...down.values()].find((pointer) => pointer !== was);
      travelled += gap(event, was);
      this.pan((event.clientX - was.clientX) / down.size, (event.clientY - was.clientY) / down.size);
      if (other) this.zoom((gap(event, other) + 1) / (gap(was, other) + 1), event.offsetX, event.offsetY);
      down.set(event.pointerId, event);
    };
    this.canvas.onpointerup = (event) => down.delete(event.pointerId) && travelled < 6 && tapped(event.offsetX, event.offsetY);
    this.canvas.onpointercancel = (event) => down.delete(event.pointerId);
  }

  /** @param {number} dx @param {number} dy in pixels */
  pan(dx, dy) {
    this.x = clamp(this.x - dx / this.scale, -farthest, farthest);
    this.z = clamp(this.z - dy / this.scale, -farthest, farthest);
    this.moved();
  }

  /** Keeps the place under a pixel where it is. @param {number} factor */
  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const before = this.scale;
    this.scale = clamp(before * factor, 1e-5, 80);
    const growth = 1 - this.scale / before;
    this.pan((x - this.canvas.clientWidth / 2) * growth, (y - this.canvas.clientHeight / 2) * growth);
  }

  /** @param {Area} area */
  fit({ X0, Z0, X1, Z1 }) {
    [this.x, this.z] = [(X0 + X1) / 2, (Z0 + Z1) / 2];
    this.zoom(Math.min(this.canvas.clientWidth / (1.15 * (X1 - X0) + 16), this.canvas.clientHeight / (1.15 * (Z1 - Z0) + 16)) / this.scale);
  }

  /** @returns {Area} */
  area() {
    const [dx, dz] = [this.canvas.clientWidth, this.canvas.clientHeight].map((pixels) => Math.max(pixels, 1) / 2 / this.scale);
    return { X0: this.x - dx, Z0: this.z - dz, X1: this.x + dx, Z1: this.z + dz };
  }

  /** The pixel of a place. @param {number} x @param {number} z */
  project(x, z) {
    return [(x - this.x) * this.scale + this.canvas.clientWidth / 2, (z - this.z) * this.scale + this.canvas.clientHeight / 2];
  }
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
