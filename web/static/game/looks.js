// How an effect is shown, from its definition.
import { colorOf } from "./colors.js";

/** @import { Effect } from "../client/entity.js" */
/** @import { Mirror } from "../client/index.js" */
/** @import { Value } from "../client/types.js" */

/** @typedef {{name: string, color: string, icon: string, shields: boolean}} Look */

/** SVG paths, 24 units square. */
const ICONS = new Map(
  Object.entries({
    bolt: "M14.5 1 4 14h6.5L9 23 20 9.5h-6.7z",
    crown: "M2 6l5.5 5L12 3l4.5 8L22 6l-2 12H4zM4 19.5h16V22H4z",
    drop: "M12 1.5C9 6.5 4.5 10.5 4.5 15a7.5 7.5 0 0 0 15 0C19.5 10.5 15 6.5 12 1.5z",
    heart: "M12 22C6 17.5 1.5 13.5 1.5 8.5A5.7 5.7 0 0 1 12 5.6a5.7 5.7 0 0 1 10.5 2.9c0 5-4.5 9-10.5 13.5z",
    moon: "M11 2a10 10 0 1 0 11 12A8 8 0 0 1 11 2zM18 2l1.2 3.3L22.5 6.5l-3.3 1.2L18 11l-1.2-3.3-3.3-1.2 3.3-1.2z",
    shield: "M12 1.5 21 5v6.5c0 5-3.5 9-9 11-5.5-2-9-6-9-11V5z",
    star: "M12 1l3 8 8 3-8 3-3 8-3-8-8-3 8-3z",
    wind: "M2 4h5l7 8-7 8H2l7-8zM11 4h5l7 8-7 8h-5l7-8z",
  }),
);

/** @param {Value} definition */
function iconFor(definition) {
  if (ICONS.has(definition.StatusEffectIcon)) return definition.StatusEffectIcon;
  if (definition.ModelChange) return "moon";
  if (definition.Absorb || definition.Deflect || definition.DamageResistance || definition.Invulnerable) return "shield";
  if (definition.DamageCalculator) return "drop";
  if (definition.StatModifiers) return "heart";
  return definition.ApplicationEffects?.HorizontalSpeedMultiplier ? "wind" : "star";
}

/** @param {Mirror} mirror @param {string} id @returns {Look} */
export function lookOf(mirror, id) {
  const definition = mirror.schemas?.Effects.Effects?.[id] ?? {};
  const tint = definition.ApplicationEffects?.Presentation?.EntityTopTint;
  const poisons = definition.DamageCalculator?.BaseDamage?.Poison;
  return {
    name: mirror.texts.get(definition.Name?.toLowerCase()) ?? id.replaceAll("_", " "),
    color: typeof tint === "string" && /^#[0-9a-f]{6}$/i.test(tint) ? tint : poisons ? "#b6e84a" : colorOf(id),
    icon: ICONS.get(iconFor(definition)) ?? "",
    shields: Boolean(definition.Absorb || definition.Deflect || definition.Invulnerable),
  };
}

/** @param {Mirror} mirror @param {Effect} effect */
export function timeLeft(mirror, effect) {
  if (effect.Expires === 0n) return { seconds: Infinity, share: 1 };
  const ticks = Math.max(0, Number(effect.Expires) - mirror.tick);
  return { seconds: ticks / (mirror.schemas?.TickRate ?? 1), share: Math.min(1, ticks / Math.max(1, Number(effect.Duration))) };
}

/** @param {Look} look */
export function iconElement(look) {
  const [svg, title, path] = ["svg", "title", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  title.textContent = look.name;
  path.setAttribute("d", look.icon);
  path.setAttribute("fill", look.color);
  svg.append(title, path);
  return svg;
}
