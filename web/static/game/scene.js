// The picture of the world that one connection sees.
import { Actor } from "./actor.js";
import { fromNumber } from "./colors.js";
import { Flourishes } from "./flourishes.js";
import { Ground } from "./ground.js";
import { lookOf } from "./looks.js";

/** @import { Effect } from "../client/entity.js" */
/** @import { Entity, Mirror, Type } from "../client/index.js" */
/** @import { Value } from "../client/types.js" */
/** @import { Camera } from "./camera.js" */

export const clock = () => performance.now() / 1000;

export class Scene {
  /** @type {Map<number, Actor>} */
  actors = new Map();
  #mirror;
  #camera;

  /** @param {Mirror} mirror @param {Camera} camera */
  constructor(mirror, camera) {
    this.#mirror = mirror;
    this.#camera = camera;
    this.ground = new Ground(mirror.terrain);
    this.flourishes = new Flourishes(camera);
  }

  /** @param {Entity} entity */
  spawned(entity) {
    const actor = new Actor(entity, this.#mirror);
    this.actors.set(entity.id, actor);
    actor.follow(clock());
  }

  /** @param {Entity} entity */
  changed(entity) {
    const actor = this.actors.get(entity.id);
    if (!actor) return;
    actor.follow(clock());

    const [health, model, text] = [entity.stat("Health")?.Value, entity.get("Model")?.Model, entity.get("CombatText")];
    const gain = Math.round((health ?? 0) - (actor.health ?? 0));
    if (gain < 0) actor.hurtAt = clock();
    if (gain !== 0 && entity.get("UIComponents")?.DamageNumbers !== false) {
      this.flourishes.float(
        actor,
        gain > 0 ? `+${gain}` : `−${-gain}`,
        gain > 0 ? "#a9f58f" : entity === this.#mirror.self ? "#ff8a80" : "#fff3c9",
      );
    }
    if (model !== actor.model) this.flourishes.burst(actor, "#f3eaff", 14, 1.5);
    if (text && (text.Serial !== actor.combatText?.Serial || text.Text !== actor.combatText?.Text)) {
      this.flourishes.float(actor, text.Text, text.Color ? fromNumber(text.Color) : "#fff", 18);
    }
    Object.assign(actor, { health, model, combatText: text });
  }

  /** @param {Entity} entity @param {Effect} effect @param {string} news */
  effect(entity, effect, news) {
    const actor = this.actors.get(entity.id);
    if (actor && (news === "cycle" || (news === "add" && !entity.newSpawn))) {
      this.flourishes.burst(actor, lookOf(this.#mirror, effect.Effect).color, 7, 0.9);
    }
  }

  /** An event with an Effect and a Target is a beam. @param {Entity | undefined} source @param {Type} type @param {Value} value */
  event(source, type, value) {
    const [from, to] = [source?.id, value.Target].map((id) => this.actors.get(id));
    if (!from || !to || from === to || !type.fields.some((field) => field.Name === "Effect" && field.Kind === "asset" && field.Count === 1))
      return;
    const { color } = lookOf(this.#mirror, value.Effect ?? "");
    this.flourishes.beam(from, to, color);
    this.flourishes.burst(to, color, 8, 1);
  }

  /** @param {number} now in seconds @param {{x: number, z: number}} [lookAt] in place of the player */
  draw(now, lookAt) {
    const camera = this.#camera;
    for (const actor of this.actors.values()) actor.move(now);
    const focus = lookAt ?? this.actors.get(this.#mirror.self?.id ?? 0);
    if (focus && Math.abs(focus.x) + Math.abs(focus.z) < 2 ** 26) Object.assign(camera, { x: focus.x, z: focus.z });
    camera.aim();

    const drawLeaves = this.ground.draw(camera, now);
    const seen = [...this.actors.values()].filter((actor) => camera.sees(actor)).sort((a, b) => a.z - b.z);
    for (const actor of seen) actor.drawBody(camera, now, Boolean(this.ground.tile(Math.floor(actor.x), Math.floor(actor.z))?.depth));
    camera.pen.globalAlpha = this.ground.tile(Math.floor(camera.x), Math.floor(camera.z))?.leaves ? 0.5 : 1;
    drawLeaves();
    camera.pen.globalAlpha = 1;
    for (const actor of seen) actor.drawLabels(camera, now);
    this.flourishes.draw(now);
  }
}
