// One connection, and all that shows it.
import { chatThrough, hearChat, note } from "./chat.js";
import { Controls } from "./controls.js";
import { clientText, deathOf, nameOf, scoreOf } from "./conventions.js";
import { show } from "./dom.js";
import { announce, showPanels } from "./hud.js";
import { Minimap } from "./minimap.js";
import { Scene } from "./scene.js";

/** @import { Entity, Type } from "../client/index.js" */
/** @import { Value } from "../client/types.js" */

/** The panels and the map are redrawn this often, in milliseconds. */
const PANEL_INTERVAL = 100;

export class Game {
  #minimap = new Minimap();
  #panelsAt = -Infinity;
  #points = Infinity;
  #camera;

  /** @param {import("../client/index.js").Client} client one that has just been made @param {import("./camera.js").Camera} camera */
  constructor(client, camera) {
    this.#camera = camera;
    this.client = client;
    this.scene = new Scene(this.client, camera);
    this.controls = new Controls(this.client);
    chatThrough(this.client);
    this.client.handlers = {
      schemas: () => {
        this.#landChanged();
        if (this.client.self) announce("The mods have been reloaded");
      },
      column: (x, z) => this.#landChanged(x, z),
      spawned: (entity) => this.scene.spawned(entity),
      changed: (entity) => this.scene.changed(entity),
      removed: (entity) => this.scene.actors.delete(entity.id),
      effect: (entity, effect, news) => this.scene.effect(entity, effect, news),
      event: (target, type, value) => this.#event(target, type, value),
      tick: () => this.#tick(),
    };
  }

  /** @param {number} now in seconds */
  draw(now) {
    this.scene.draw(now, this.controls.lookAt);
  }

  /** @param {number} [x] @param {number} [z] */
  #landChanged(x, z) {
    this.scene.ground.change(x, z);
    this.#minimap.change(x, z);
  }

  #tick() {
    const { self } = this.client;
    if (!self) return;
    this.controls.update();
    if (performance.now() - this.#panelsAt < PANEL_INTERVAL) return;
    this.#panelsAt = performance.now();
    showPanels(this.client, self);
    this.#minimap.draw(this.client, this.#camera);

    const [points, actor] = [Number(scoreOf(self)?.Points), this.scene.actors.get(self.id)];
    if (actor && points > this.#points) this.scene.flourishes.float(actor, `+${points - this.#points} points`, "#f5c563", 18);
    this.#points = points;
  }

  /** @param {Entity | undefined} target @param {Type} type @param {Value} value */
  #event(target, type, value) {
    this.scene.event(target, type, value);
    hearChat(type, value);
    if (target && type.name === "Died") this.#died(target, value);
    const text = clientText(this.client, `events.${type.shortName}`, value);
    if (text && (!target || target === this.client.self)) announce(text);
  }

  /** Of all deaths, the log takes those of entities with a name, and the player's own kills. @param {Entity} victim @param {Value} died */
  #died(victim, died) {
    const { how, message, killer } = deathOf(this.client, died);
    if (victim === this.client.self) show("death-message", message);
    if (victim.has("Nameplate") || died.Killer === this.client.self?.id) {
      const name = nameOf(victim) || "Something";
      note(killer ? `${name} was slain by ${killer}` : `${name} died of ${how}`);
    }
  }
}
