/**
 * Clears a canvas, and returns a context that draws in CSS pixels at the screen's own resolution.
 * @param {HTMLCanvasElement} canvas
 */
export function beginDrawing(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `600 11px ${themed("sans")}`;
  return context;
}

/** One of the theme's variables. @param {string} name */
export function themed(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}
