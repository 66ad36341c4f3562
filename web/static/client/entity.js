import { State } from "./state.js";

/** @import { Type, Value } from "./types.js" */

/** @typedef {{Stat: string, Value: number, Min: number, Max: number}} Stat */
/**
 * @typedef {object} Effect
 * @property {string} Effect its id
 * @property {bigint} Expires a tick, or 0 if it is infinite
 * @property {bigint} Duration in ticks
 * @property {number} Charges
 * @property {number} Stacks
 * @property {number} Cycles
 * @property {boolean} Suspended
 */

/** What the client knows of one entity. A value that it returns never changes: a change makes a new one. */
export class Entity {
  /** Only the mirror uses this. */
  state = new State();
  /** It is true from the entity's first sight until the next update. */
  newSpawn = true;

  /** @param {number} id */
  constructor(id) {
    /** Its network id, which is what a field that refers to it holds. */
    this.id = id;
  }

  /** Finds a component by its full name: "Position" or "acme:core/Energy". @param {string} name */
  get(name) {
    for (const part of this.state.parts) if (part.type.name === name) return this.state.value(part);
    return undefined;
  }

  /** @param {string} name */
  has(name) {
    return this.state.parts.some((part) => part.type.name === name);
  }

  /** Lists every component with its type. @returns {[Type, Value][]} */
  components() {
    return this.state.parts.map((part) => [part.type, this.state.value(part)]);
  }

  /** The stats that the client may see. @returns {Stat[]} */
  get stats() {
    return this.#entries("EntityStats");
  }

  /** @param {string} id */
  stat(id) {
    return this.stats.find((stat) => stat.Stat === id);
  }

  /** Its effects, oldest first. @returns {Effect[]} */
  get effects() {
    return this.#entries("EntityEffects");
  }

  /** @param {string} name @returns {any[]} */
  #entries(name) {
    const values = [];
    for (const part of this.state.parts) if (part.type.name === name) values.push(this.state.value(part));
    return values;
  }
}
