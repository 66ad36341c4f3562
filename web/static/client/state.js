// An entity as the protocol has it: a list of parts, whose cells are numbered one after another.
import { add, toCell } from "./bits.js";

/** @import { Cell, Reader } from "./bits.js" */
/** @import { Catalog, Type, Value } from "./types.js" */

/** Bounds one entity. A part counts as a cell too. */
const MAX_SIZE = 2 ** 18;

/** @typedef {{type: Type, start: number, value: Value | undefined}} Part */

export class State {
  /** @type {Part[]} */
  parts = [];
  /** @type {Cell[]} */
  #cells = [];
  /** The last change of each motion cell, and 0 for the others. @type {Cell[]} */
  #speeds = [];
  /** The part that each cell is in. @type {Part[]} */
  #owners = [];

  get size() {
    return this.#cells.length + this.parts.length;
  }

  /** Decodes a part only when it is asked for, and has changed. @param {Part} part */
  value(part) {
    part.value ??= part.type.decode(this.#cells.slice(part.start, part.start + part.type.codings.length));
    return part.value;
  }

  /** Reads a Full into a new state. @param {Reader} reader @param {Catalog} catalog */
  static readFull(reader, catalog) {
    return new State().#readParts(reader, catalog, reader.count());
  }

  /** Reads the type and cells of an event. @param {Reader} reader @param {Catalog} catalog */
  static readEvent(reader, catalog) {
    const state = new State().#readParts(reader, catalog, 1);
    const [part] = state.parts;
    if (part.type.role !== "Event") throw new Error(`${part.type.name} is not an event`);
    return { type: part.type, value: state.value(part) };
  }

  /** @param {Reader} reader @param {Catalog} catalog @param {number} parts */
  #readParts(reader, catalog, parts) {
    while (this.parts.length < parts) this.#append(catalog.readType(reader));
    for (let left = reader.count(), place = -1; left > 0; left--) {
      place = reader.after(place, this.#cells.length);
      if (this.#readCell(reader, catalog, place) === "motion") this.#speeds[place] = reader.signed();
    }
    return this;
  }

  /** @param {Type} type */
  #append(type) {
    if (this.size > MAX_SIZE) throw new Error("it makes an entity too large");
    /** @type {Part} */
    const part = { type, start: this.#cells.length, value: undefined };
    this.parts.push(part);
    for (const _ of type.codings) {
      this.#cells.push(0);
      this.#speeds.push(0);
      this.#owners.push(part);
    }
    return part;
  }

  /** @param {Reader} reader @param {Catalog} catalog @param {number} place */
  #readCell(reader, catalog, place) {
    const part = this.#owners[place];
    const coding = part.type.codings[place - part.start];
    this.#cells[place] = catalog.readCell(reader, coding, this.#cells[place]);
    part.value = undefined;
    return coding;
  }

  /** @param {Reader} reader @param {Catalog} catalog */
  readChange(reader, catalog) {
    const header = reader.below(4 * MAX_SIZE);
    if (header & 1) this.#reshape(reader, catalog);
    const [cells, speeds] = [this.#cells, this.#speeds];
    const moving = [];
    for (let place = 0; place < speeds.length; place++) if (speeds[place] !== 0) moving.push(place);

    for (let left = header >> 1, place = -1; left > 0; left--) {
      place = reader.after(place, cells.length);
      const was = cells[place];
      if (this.#readCell(reader, catalog, place) === "motion") speeds[place] = toCell(BigInt(cells[place]) - BigInt(was));
    }
    for (const place of moving) {
      speeds[place] = add(speeds[place], reader.signed());
      cells[place] = add(cells[place], speeds[place]);
      this.#owners[place].value = undefined;
    }
  }

  /** @param {Reader} reader @param {Catalog} catalog */
  #reshape(reader, catalog) {
    const removed = new Set(reader.rising(reader.count(), this.parts.length));
    const kept = this.parts.filter((_, place) => !removed.has(place));
    const count = reader.count();
    const added = new Set(reader.rising(count, kept.length + count));
    const [cells, speeds] = [this.#cells, this.#speeds];
    [this.parts, this.#cells, this.#speeds, this.#owners] = [[], [], [], []];
    for (let place = 0, next = 0; place < kept.length + count; place++) {
      if (added.has(place)) {
        this.#append(catalog.readType(reader));
        continue;
      }
      const old = kept[next++];
      const part = this.#append(old.type);
      part.value = old.value;
      for (const i of old.type.codings.keys()) {
        this.#cells[part.start + i] = cells[old.start + i];
        this.#speeds[part.start + i] = speeds[old.start + i];
      }
    }
  }

  /** Clears references to entities that have gone, as their ids are used again. @param {Set<Cell>} ids */
  forget(ids) {
    for (const part of this.parts) {
      for (const i of part.type.entityCells) {
        if (!ids.has(this.#cells[part.start + i])) continue;
        this.#cells[part.start + i] = 0;
        part.value = undefined;
      }
    }
  }
}
