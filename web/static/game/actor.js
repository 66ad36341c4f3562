// One entity on the screen.
import { colorOf, fromNumber } from "./colors.js";
import { lookOf, timeLeft } from "./looks.js";
import { oval, shape, spriteOf } from "./sprites.js";

/** @import { Entity, Mirror } from "../client/index.js" */
/** @import { Camera } from "./camera.js" */

/** Each new position is reached over this many ticks, which hides a late packet or two. */
const GLIDE_TICKS = 3;
/** A longer move, in blocks, is a jump. */
const TELEPORT = 6;
/** One that has no name shows its health for this long after it is hurt. */
const BAR_SECONDS = 4;
const MAX_ICONS = 6;
/** Sprites are drawn this much larger than life, to be legible from above. */
const SIZE = 1.15;

export class Actor {
  x = NaN;
  z = NaN;
  /** The time at which it was last hurt. */
  hurtAt = -Infinity;
  #from = { x: 0, z: 0, at: 0 };
  #to = { x: 0, z: 0 };
  #facing = 1;
  #walked = 0;
  #pace = 0;

  /** @param {Entity} entity @param {Mirror} mirror */
  constructor(entity, mirror) {
    this.entity = entity;
    this.mirror = mirror;
    /** These are as of the last update, so that the next can tell what has changed. */
    this.health = entity.stat("Health")?.Value;
    this.model = entity.get("Model")?.Model;
    this.combatText = entity.get("CombatText");
  }

  /** Takes the entity's latest position. @param {number} now in seconds */
  follow(now) {
    const { X: x = NaN, Z: z = NaN } = this.entity.get("Position") ?? {};
    if (x === this.#to.x && z === this.#to.z && this.#from.at > 0) return;
    const shown = this.#placeAt(now);
    const glides = this.#from.at > 0 && Math.hypot(x - this.#to.x, z - this.#to.z) < TELEPORT;
    if (glides && Math.abs(x - this.#to.x) > 0.02) this.#facing = Math.sign(x - this.#to.x);
    this.#from = { ...(glides ? shown : { x, z }), at: now };
    this.#to = { x, z };
  }

  /** @param {number} now */
  #placeAt(now) {
    const share = Math.min(1, ((now - this.#from.at) * (this.mirror.schemas?.TickRate ?? 1)) / GLIDE_TICKS);
    return { x: this.#from.x + (this.#to.x - this.#from.x) * share, z: this.#from.z + (this.#to.z - this.#from.z) * share };
  }

  /** @param {number} now */
  move(now) {
    const { x, z } = this.#placeAt(now);
    const moved = Math.hypot(x - this.x, z - this.z) || 0;
    this.#walked += Math.min(moved, 1);
    this.#pace += ((moved > 0.002 ? 1 : 0) - this.#pace) * 0.2;
    this.x = x;
    this.z = z;
  }

  get #scale() {
    return SIZE * Math.max(0.2, Math.min(6, (this.entity.get("Model")?.Scale || 1) * (this.entity.get("Transform")?.Scale || 1)));
  }

  /** In blocks. */
  get height() {
    return spriteOf(this.entity).height * this.#scale;
  }

  get #color() {
    const { entity } = this;
    const skin = entity.get("PlayerSkin")?.Color;
    const block = this.mirror.schemas?.Blocks.Blocks?.find((type) => type.Id === entity.get("Block")?.Block);
    return skin
      ? fromNumber(skin)
      : (block?.Color ?? colorOf(entity.get("Nameplate")?.Text ?? this.model ?? entity.get("Item")?.Item ?? ""));
  }

  /** @param {Camera} camera @param {number} now @param {boolean} wades */
  drawBody({ pen }, now, wades) {
    const { entity } = this;
    const sprite = spriteOf(entity);
    const looks = entity.effects.filter((effect) => !effect.Suspended).map((effect) => lookOf(this.mirror, effect.Effect));
    const stride = Math.sin(this.#walked * 5) * this.#pace;
    const yaw = entity.get("Transform")?.Yaw;
    pen.save();
    pen.translate(this.x, this.z);
    drawGlow(pen, entity);
    pen.scale(this.#scale * (yaw ? Math.sign(Math.sin(yaw)) : this.#facing), this.#scale);
    oval(pen, wades ? "#ffffff55" : "#0a222c38", 0, wades ? -0.08 : -0.02, 0.5, 0.16);
    for (const look of looks.slice(-1)) oval(pen, `${look.color}70`, 0, -0.02, 0.62 + 0.04 * Math.sin(now * 6), 0.22);

    pen.save();
    if (entity.has("Dead")) {
      pen.globalAlpha = 0.55;
      pen.transform(1, 0, 0, -0.7, 0, -0.6 * sprite.height);
    } else {
      const flinch = Math.max(0, 1 - (now - this.hurtAt) * 6);
      pen.transform(1 + 0.2 * flinch, 0, 0, 1 - 0.2 * flinch, 0, wades ? 0.08 : -0.04 * Math.abs(stride));
    }
    sprite.draw(pen, { stride, color: this.#color });
    pen.restore();

    const shield = looks.find((look) => look.shields);
    if (shield) {
      oval(pen, `${shield.color}38`, 0.05, -sprite.height / 2 + 0.05, sprite.height / 2 + 0.18);
      Object.assign(pen, { strokeStyle: `${shield.color}dd`, lineWidth: 0.045 }).stroke();
    }
    pen.restore();
  }

  /** Draws its health, name and effects, from its head upwards. @param {Camera} camera @param {number} now */
  drawLabels(camera, now) {
    const { entity, mirror } = this;
    const { pen } = camera;
    const wanted = entity.get("UIComponents");
    const health = entity.stat("Health");
    const name = entity.get("Nameplate")?.Text;
    const hasBar = health && !entity.has("Dead") && (wanted?.HealthBar ?? (name || now - this.hurtAt < BAR_SECONDS));
    const effects =
      wanted?.EffectIcons === false
        ? []
        : entity.effects.filter((effect) => effect.Duration > 0 || effect.Expires === 0n).slice(0, MAX_ICONS);
    if (!hasBar && !name && effects.length === 0) return;

    camera.inPixels(this.x, this.z - this.height, () => {
      if (hasBar) {
        const share = Math.max(0, Math.min(1, health.Value / health.Max));
        shape(pen, "#101920dd", "M-16-7H16", 7);
        Object.assign(pen, { strokeStyle: share > 0.6 ? "#8fdc7a" : share > 0.3 ? "#f5c563" : "#ff7b72", lineWidth: 4 }).beginPath();
        pen.moveTo(-16, -7);
        pen.lineTo(-16 + 32 * share, -7);
        pen.stroke();
        pen.translate(0, -11);
      }
      if (name) {
        camera.write(name, 0, -4, 12, entity === mirror.self ? "#c9f7b8" : "#fff");
        pen.translate(0, -16);
      }
      pen.translate(-11.5 * (effects.length - 1), -12);
      for (const effect of effects) {
        drawBadge(camera, mirror, effect);
        pen.translate(23, 0);
      }
    });
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Entity} entity */
function drawGlow(pen, entity) {
  const light = entity.get("DynamicLight");
  if (!light || !(light.Radius > 0)) return;
  const radius = Math.min(light.Radius, 16);
  const glow = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  glow.addColorStop(0, `${fromNumber(light.Color)}90`);
  glow.addColorStop(1, `${fromNumber(light.Color)}00`);
  pen.fillStyle = glow;
  pen.fillRect(-radius, -radius, 2 * radius, 2 * radius);
}

/** An effect's icon, in a ring that runs down with its time. @param {Camera} camera @param {Mirror} mirror @param {import("../client/entity.js").Effect} effect */
function drawBadge(camera, mirror, effect) {
  const { pen } = camera;
  const look = lookOf(mirror, effect.Effect);
  const color = effect.Suspended ? "#97a8ae" : look.color;
  oval(pen, "#101920e6", 0, 0, 10.5);
  Object.assign(pen, { strokeStyle: color, lineWidth: 1.8 }).beginPath();
  pen.arc(0, 0, 9, -Math.PI / 2, (2 * timeLeft(mirror, effect).share - 0.5) * Math.PI);
  pen.stroke();
  pen.save();
  pen.transform(0.48, 0, 0, 0.48, -5.76, -5.76);
  shape(pen, color, look.icon);
  pen.restore();
  if (effect.Stacks > 1) camera.write(String(effect.Stacks), 9, -3, 11, "#fff");
}
