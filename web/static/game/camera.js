import { contextOf } from "./dom.js";

/** Camera fits the canvas to the window, and sets its pen to draw in blocks: X to the right, and Z down. */
export class Camera {
  x = 0;
  z = 0;
  /** The canvas's pixels to a block. It is whole, so that patches of terrain meet without seams. */
  scale = 1;
  /** The blocks to one pixel of the page. */
  pixel = 1;
  bounds = { left: 0, top: 0, right: 0, bottom: 0 };

  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    this.pen = contextOf(canvas);
  }

  /** Starts a frame. */
  aim() {
    const { pen } = this;
    const density = Math.min(2, devicePixelRatio);
    const [width, height] = [innerWidth, innerHeight].map((size) => Math.max(1, Math.round(size * density)));
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    this.scale = Math.round(Math.max(27 * density, Math.sqrt(width * height) / 28));
    this.pixel = density / this.scale;
    const [left, top] = [Math.round(this.x * this.scale - width / 2), Math.round(this.z * this.scale - height / 2)];
    this.bounds = {
      left: left / this.scale,
      top: top / this.scale,
      right: (left + width) / this.scale,
      bottom: (top + height) / this.scale,
    };
    pen.resetTransform();
    pen.fillStyle = "#16262b";
    pen.fillRect(0, 0, width, height);
    pen.setTransform(this.scale, 0, 0, this.scale, -left, -top);
  }

  /** @param {{x: number, z: number}} place */
  sees({ x, z }) {
    const { left, top, right, bottom } = this.bounds;
    return x > left - 3 && x < right + 3 && z > top - 3 && z < bottom + 3;
  }

  /** Draws in pixels of the page around a place, as text and bars must be. @param {number} x @param {number} z @param {() => void} draw */
  inPixels(x, z, draw) {
    this.pen.save();
    this.pen.translate(x, z);
    this.pen.scale(this.pixel, this.pixel);
    draw();
    this.pen.restore();
  }

  /** Writes outlined text, within inPixels. @param {string} text @param {number} x @param {number} y @param {number} size @param {string} color */
  write(text, x, y, size, color) {
    const font = `700 ${size}px Inter, system-ui, sans-serif`;
    Object.assign(this.pen, { font, textAlign: "center", lineJoin: "round", lineWidth: 3.5, strokeStyle: "#101920dd", fillStyle: color });
    this.pen.strokeText(text, x, y);
    this.pen.fillText(text, x, y);
  }
}
