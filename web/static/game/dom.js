// Builds the page from nodes. Nothing here parses markup, so whatever players and mods write stays text.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Sets the colour and the filled share that the stylesheet draws. @param {HTMLElement} target @param {string} tint @param {number} share */
export function gauge(target, tint, share) {
  target.style.setProperty("--tint", tint);
  target.style.setProperty("--share", `${(100 * Math.max(0, Math.min(1, share))).toFixed(1)}%`);
  return target;
}

/** Leaves the page alone if it already shows this. @param {string} id @param {(Node | string)[]} children */
export function show(id, ...children) {
  const target = byId(id);
  const wanted = element("div", "", ...children.filter(Boolean)).childNodes;
  const isSame = wanted.length === target.childNodes.length && [...wanted].every((node, i) => node.isEqualNode(target.childNodes[i]));
  if (!isSame) target.replaceChildren(...wanted);
}

/** @param {HTMLElement} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (/** @type {HTMLCanvasElement} */ (canvas).getContext("2d"));

/** @param {number} width @param {number} height */
export const newContext = (width, height) => contextOf(Object.assign(document.createElement("canvas"), { width, height }));
