// The world from above. Where more entities are in view than can be told apart, the host counts them by cell.

/** @import {Dot, Grid, Ground, MapAnswer, View} from "./types.js" */
import { call } from "./api.js";
import { Camera } from "./camera.js";
import { beginDrawing, themed } from "./canvas.js";
import { button, el, keyed, swatch, write } from "./dom.js";
import { colorOfEntity, counted, whole } from "./format.js";
import { select, selected } from "./selection.js";

/** A picture that lies on the ground. @typedef {{image: ImageBitmap, x: number, z: number, step: number}} Layer */

/** Terrain seldom changes, so a view that has not moved asks for it this often, in milliseconds. */
const groundLasts = 3000;

/** @returns {View} */
export function mapView() {
  const canvas = el("canvas", {
    tabIndex: 0,
    ariaLabel: "The map. Drag or use the arrow keys to move, and scroll or use plus and minus to zoom.",
  });
  /** @type {MapAnswer | undefined} */
  let seen;
  /** @type {{ground?: Layer, crowd?: Layer}} */
  const layers = {};
  const groundAsked = { area: "", at: 0 };

  let frame = 0;
  const redraw = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => draw(canvas, camera, layers, seen?.Dots ?? []));
  };
  const camera = new Camera(canvas, redraw, (x, y) => {
    const dot = nearest(camera, seen?.Dots ?? [], x, y);
    if (!dot && seen?.Grid) camera.zoom(3, x, y);
    else select(dot?.Entity ?? "");
  });
  new ResizeObserver(redraw).observe(canvas);
  const fit = () => seen?.Bounds && camera.fit(seen.Bounds);

  const [count, place, legend] = [el("strong", { id: "in-view" }), el("span", "muted wide"), el("div", "chips")];
  const kindOf = (/** @type {Dot} */ dot) => (dot.Player ? "Player" : dot.Model || "Other");
  const showLegend = keyed(legend, kindOf, (dot) => [swatch(kindOf(dot), colorOfEntity(dot))]);

  const refreshGround = async () => {
    const area = camera.area();
    if (JSON.stringify(area) === groundAsked.area && Date.now() - groundAsked.at < groundLasts) return;
    Object.assign(groundAsked, { area: JSON.stringify(area), at: Date.now() });
    layers.ground = await groundLayer(await call("terrain", area));
  };
  const refresh = async () => {
    const first = !seen;
    const answer = /** @type {MapAnswer} */ (await call("map", camera.area()));
    seen = answer;
    if (first && answer.Bounds) {
      fit();
      return refresh();
    }
    layers.crowd = answer.Grid && (await crowdLayer(answer.Grid));
    write(count, `${answer.Sampled ? "About " : ""}${counted(answer.InView, "entity", "entities")} in view`);
    write(
      place,
      answer.Grid
        ? "Yellow is densest. Zoom in to tell them apart."
        : `around x ${whole(Math.round(camera.x) || 0)}, z ${whole(Math.round(camera.z) || 0)}`,
    );
    const kinds = new Map(answer.Dots.map((dot) => [kindOf(dot), dot]));
    showLegend(
      [...kinds.keys()]
        .sort()
        .slice(0, 12)
        .flatMap((kind) => kinds.get(kind) ?? []),
    );
    redraw();
    await refreshGround();
    redraw();
  };

  const zoomer = (/** @type {string} */ sign, /** @type {string} */ ariaLabel, /** @type {number} */ factor) =>
    Object.assign(
      button(sign, () => camera.zoom(factor)),
      { ariaLabel },
    );
  const tools = el("div", "tools", zoomer("+", "Zoom in", 1.6), zoomer("−", "Zoom out", 1 / 1.6), button("Fit", fit));
  return { element: el("div", "map", canvas, el("div", "panel key", count, place, legend), tools), every: 150, refresh };
}

/** @param {Ground} ground @returns {Promise<Layer>} */
async function groundLayer(ground) {
  const png = Uint8Array.from(atob(ground.PNG), (character) => character.charCodeAt(0));
  return { image: await createImageBitmap(new Blob([png])), x: ground.X, z: ground.Z, step: ground.Step };
}

/** Runs from violet for one entity to yellow for the fullest cell. @param {Grid} grid @returns {Promise<Layer>} */
async function crowdLayer(grid) {
  const pixels = new ImageData(grid.Width, grid.Counts.length / grid.Width);
  const most = Math.log1p(grid.Counts.reduce((a, b) => Math.max(a, b), 2));
  for (const [i, count] of grid.Counts.entries()) {
    const heat = (Math.log1p(count) / most) ** 2;
    if (count > 0) pixels.data.set([120 + 135 * heat, 80 + 140 * heat, 230 - 140 * heat, 150 + 90 * heat], 4 * i);
  }
  return { image: await createImageBitmap(pixels), x: grid.X, z: grid.Z, step: grid.Cell };
}

/** @param {Camera} camera @param {Dot[]} dots @param {number} x @param {number} y */
function nearest(camera, dots, x, y) {
  let [best, reach] = [/** @type {Dot | undefined} */ (undefined), 18];
  for (const dot of dots) {
    const [dotX, dotY] = camera.project(dot.X, dot.Z);
    const distance = Math.hypot(dotX - x, dotY - y);
    if (distance < reach) [best, reach] = [dot, distance];
  }
  return best;
}

/** @param {HTMLCanvasElement} canvas @param {Camera} camera @param {{ground?: Layer, crowd?: Layer}} layers @param {Dot[]} dots */
function draw(canvas, camera, { ground, crowd }, dots) {
  const context = beginDrawing(canvas);
  context.imageSmoothingEnabled = false;
  for (const layer of [ground, crowd]) {
    if (!layer) continue;
    const [[x, y], size] = [camera.project(layer.x, layer.z), layer.step * camera.scale];
    context.globalAlpha = layer === ground ? 0.55 : 1;
    context.drawImage(layer.image, x, y, layer.image.width * size, layer.image.height * size);
  }
  const radius = Math.min(Math.max(camera.scale * 0.6, dots.length > 300 ? 2.5 : 4), 10);
  const [dark, light] = [themed("page"), themed("text")];
  const circle = (/** @type {number[]} */ [x, y], /** @type {number} */ size) => {
    context.beginPath();
    context.arc(x, y, size, 0, 2 * Math.PI);
    context.stroke();
  };
  for (const dot of dots) {
    const [x, y] = camera.project(dot.X, dot.Z);
    Object.assign(context, { globalAlpha: dot.Dead ? 0.4 : 1, fillStyle: colorOfEntity(dot), strokeStyle: dark, lineWidth: 3 });
    circle([x, y], radius);
    context.fill();
    if (dot.Entity === selected) {
      Object.assign(context, { globalAlpha: 1, strokeStyle: light, lineWidth: 2 });
      circle([x, y], radius + 5);
    }
  }
  Object.assign(context, { globalAlpha: 1, fillStyle: light, strokeStyle: dark, lineWidth: 3, textAlign: "center", lineJoin: "round" });
  drawNames(context, camera, dots, radius + 8);
}

/**
 * Leaves out a name that would cover another. The selected entity's comes first.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Dot[]} dots
 * @param {number} above
 */
function drawNames(context, camera, dots, above) {
  const named = dots.filter((dot) => dot.Name).sort((a, b) => Number(b.Entity === selected) - Number(a.Entity === selected));
  /** @type {{x: number, y: number, width: number}[]} */
  const drawn = [];
  for (const { Name = "", X, Z } of named.slice(0, 200)) {
    const [[x, y], { width }] = [camera.project(X, Z), context.measureText(Name)];
    if (drawn.some((other) => Math.abs(other.x - x) < (other.width + width) / 2 + 4 && Math.abs(other.y - y) < 14)) continue;
    drawn.push({ x, y, width });
    context.strokeText(Name, x, y - above);
    context.fillText(Name, x, y - above);
  }
}
