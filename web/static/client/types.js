// The types and assets that a server describes in its schemas.
import { add, toCell, unsigned } from "./bits.js";
import { layOut } from "./fields.js";

/** @import { Cell, Reader, Writer } from "./bits.js" */
/** @import { Coding, Field } from "./fields.js" */

/**
 * A component, resource or event, by the names of its fields. A 64-bit integer is a bigint, an entity
 * its network id, an asset its id or null, and a field whose Count is above 1 a list.
 * @typedef {Record<string, any>} Value
 */
/** @typedef {{Name: string, Role: string, FromClients?: boolean, Fields: Field[]}} TypeDescription */
/** @typedef {{Id: string, Color: string, Solid: boolean, Opacity: number, Light: number}} Material */
/**
 * @typedef {object} Schemas
 * @property {number} Version
 * @property {number} TickRate
 * @property {TypeDescription[]} Types
 * @property {string[]} Assets
 * @property {Record<"Effects" | "Stats" | "Causes" | "Models", Record<string, Value> | null>} Effects
 * @property {Record<"Blocks" | "Fluids", Material[] | null>} Blocks
 */

/** Network ids are below this. */
export const ID_LIMIT = 2 ** 31;
const MAX_CELLS = 1024;
/** Asset number 0 is none, 1 stands before a hash, and those that are listed follow. */
const FIRST_ASSET = 2;

/** Spells an asset as values do if the server has not listed its id: "#", and its hash in hexadecimal. @param {string} id */
export function assetHash(id) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(id)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return spellHash(hash);
}

/** @param {Cell} hash */
const spellHash = (hash) => `#${unsigned(hash).toString(16).padStart(16, "0")}`;

export class Type {
  #layouts;

  /** @param {TypeDescription} description @param {number} number @param {Catalog} catalog */
  constructor({ Name, Role, FromClients, Fields }, number, catalog) {
    /** The full name: "Position", or "acme:core/Energy". */
    this.name = Name;
    /** The name without its mod. */
    this.shortName = Name.slice(Name.lastIndexOf("/") + 1);
    this.role = Role;
    this.fromClients = FromClients ?? false;
    this.fields = Fields;
    this.number = number;
    this.#layouts = Fields.map((field) => layOut(field, Role === "Component" || Role === "Resource", catalog));
    if (this.#layouts.reduce((sum, { size }) => sum + size, 0) > MAX_CELLS) throw new Error(`${Name} is too large`);
    /** @type {Coding[]} */
    this.codings = this.#layouts.flatMap(({ coding, size }) => Array(size).fill(coding));
    this.entityCells = this.codings.flatMap((coding, i) => (coding === "entity" ? [i] : []));
  }

  /** @param {Cell[]} cells @returns {Value} */
  decode(cells) {
    let at = 0;
    const entries = this.#layouts.map(({ size, decode }, i) => {
      at += size;
      return [this.fields[i].Name, decode(cells.slice(at - size, at))];
    });
    return Object.fromEntries(entries);
  }

  /** Fields that are left out are zero. @param {Value} value @returns {Cell[]} */
  encode(value) {
    const names = this.fields.map((field) => field.Name);
    const unknown = Object.keys(value).find((name) => !names.includes(name));
    if (unknown) throw new Error(`${this.name} has no field ${unknown}; it has ${names.join(", ") || "none"}`);
    return this.#layouts.flatMap(({ size, encode }, i) => {
      try {
        const cells = Object.hasOwn(value, names[i]) ? encode(value[names[i]]) : [];
        return cells.concat(Array(size - cells.length).fill(0));
      } catch (cause) {
        throw new Error(`${names[i]} of ${this.name}: ${/** @type {Error} */ (cause).message}`, { cause });
      }
    });
  }
}

/** Catalog numbers the types and assets of one version of a server's mods. */
export class Catalog {
  #ids;
  #hashes;
  #places;

  /** @param {Schemas} schemas */
  constructor(schemas) {
    this.#ids = schemas.Assets ?? [];
    this.#hashes = this.#ids.map((id) => toCell(BigInt(`0x${assetHash(id).slice(1)}`)));
    this.#places = new Map(this.#hashes.map((hash, place) => [hash, place]));
    this.types = schemas.Types.map((description, number) => new Type(description, number, this));
  }

  /** @param {Cell} cell */
  assetId(cell) {
    return cell === 0 ? null : (this.#ids[this.#places.get(cell) ?? -1] ?? spellHash(cell));
  }

  /** @param {string | null} id */
  assetCell(id) {
    return id ? toCell(BigInt(`0x${(/^#[0-9a-f]{16}$/.test(id) ? id : assetHash(id)).slice(1)}`)) : 0;
  }

  /** @param {Reader} reader */
  readType(reader) {
    return this.types[reader.below(this.types.length)];
  }

  /** @param {Reader} reader @param {Coding} coding @param {Cell} was @returns {Cell} */
  readCell(reader, coding, was) {
    switch (coding) {
      case "32 bits":
        return reader.bits(32);
      case "64 bits":
        return toCell(reader.wideBits(64));
      case "entity":
        return reader.below(ID_LIMIT);
      case "asset": {
        const number = reader.below(FIRST_ASSET + this.#hashes.length);
        if (number >= FIRST_ASSET) return this.#hashes[number - FIRST_ASSET];
        return number && toCell(reader.wideBits(64));
      }
    }
    return add(was, reader.signed());
  }

  /** @param {Writer} writer @param {Type} type @param {Value} value */
  writeEvent(writer, type, value) {
    const set = [...type.encode(value).entries()].filter(([, cell]) => cell !== 0);
    writer.number(type.number);
    writer.number(set.length);
    let next = 0;
    for (const [place, cell] of set) {
      writer.number(place - next);
      this.#writeCell(writer, type.codings[place], cell);
      next = place + 1;
    }
  }

  /** @param {Writer} writer @param {Coding} coding @param {Cell} cell */
  #writeCell(writer, coding, cell) {
    if (coding === "32 bits") writer.bits(cell, 32);
    else if (coding === "64 bits") writer.bits(cell, 64);
    else if (coding === "entity") writer.number(cell);
    else if (coding !== "asset") writer.signed(cell);
    else {
      const place = this.#places.get(cell);
      writer.number(place === undefined ? 1 : FIRST_ASSET + place);
      if (place === undefined) writer.bits(cell, 64);
    }
  }
}
