// The chunks in view, kept as packed as they came.
import { toCell } from "./bits.js";

/** @import { Cell } from "./bits.js" */
/** @import { Catalog, Material, Schemas } from "./types.js" */

/** @typedef {{block: Cell, filler: number, rotation: number, fluid: Cell, level: number}} Entry */
/** @typedef {{block?: Material, filler: number, rotation: number, fluid?: Material, level: number, localLight: number, globalLight: number}} Place */

const CELLS = 32 ** 3;
const ENTRY_BYTES = 19;
const [MIN_CHUNK_Y, COLUMN_CHUNKS] = [-4, 8];
/** This is above what the greatest view radius holds, with its margin. */
const MAX_COLUMNS = 1024;
/** Stands in for a type whose mod is absent. @type {Material} */
const UNKNOWN = { Id: "", Color: "#808080", Solid: true, Opacity: 15, Light: 0 };

/** @param {Uint8Array} bytes */
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
/** @param {number} x @param {number} y @param {number} z */
const indexOf = (x, y, z) => ((y & 31) << 10) | ((z & 31) << 5) | (x & 31);
/** @param {Uint8Array} light @param {number} i */
const levelOf = (light, i) => (light.length === 1 ? light[0] : (light[i >> 1] >> ((i & 1) * 4)) & 15);

/** Reads a payload that holds just so many 32-bit integers. @param {Uint8Array} payload @param {number} count */
export function readIntegers(payload, count) {
  if (payload.length !== 4 * count) throw new Error("it has the wrong length");
  return Array.from({ length: count }, (_, i) => viewOf(payload).getInt32(4 * i, true));
}

class Chunk {
  /** Cells that have changed since the chunk came. @type {Map<number, Entry>} */
  edits = new Map();

  /** @param {Uint8Array} localLight @param {Uint8Array} globalLight @param {Uint8Array} data */
  constructor(localLight, globalLight, data) {
    for (const light of [localLight, globalLight]) {
      if (light.length === 1 ? light[0] > 15 : light.length !== CELLS / 2) throw new Error("its light is not valid");
    }
    const view = viewOf(data);
    const [bits, count] = [view.getUint8(0), view.getUint32(1, true)];
    if (![0, 1, 2, 4, 8, 16].includes(bits) || count < 1 || count > 2 ** bits) throw new Error("its palette is not valid");
    if (data.length !== 5 + count * ENTRY_BYTES + (CELLS / 8) * bits) throw new Error("its data has the wrong length");
    this.localLight = localLight;
    this.globalLight = globalLight;
    this.bits = bits;
    this.indices = data.subarray(5 + count * ENTRY_BYTES);
    this.palette = Array.from({ length: count }, (_, i) => {
      const at = 5 + i * ENTRY_BYTES;
      const [block, fluid] = [at, at + 10].map((offset) => toCell(view.getBigInt64(offset, true)));
      return { block, filler: data[at + 8], rotation: data[at + 9], fluid, level: data[at + 18] };
    });
    for (let i = 0; i < CELLS && count < 2 ** bits; i++) {
      if (this.#index(i) >= count) throw new Error("a cell is not in its palette");
    }
  }

  /** @param {number} i */
  #index(i) {
    const { bits, indices } = this;
    if (bits === 16) return indices[2 * i] | (indices[2 * i + 1] << 8);
    return bits && (indices[(i * bits) >> 3] >> ((i * bits) & 7)) & ((1 << bits) - 1);
  }

  /** @param {number} i */
  entry(i) {
    return this.edits.get(i) ?? this.palette[this.#index(i)];
  }

  get isAir() {
    return this.bits === 0 && this.edits.size === 0 && !this.palette[0].block && !this.palette[0].fluid;
  }
}

/** Terrain takes whole coordinates in blocks. Light is as the server last sent it: edits do not change it. */
export class Terrain {
  /** @type {Map<string, (Chunk | undefined)[]>} */
  #columns = new Map();
  /** @type {Map<Cell, Material>} */
  #blocks = new Map();
  /** @type {Map<Cell, Material>} */
  #fluids = new Map();

  /** How many columns of chunks are loaded. */
  get columns() {
    return this.#columns.size;
  }

  /** Describes a place, unless it is not loaded. @param {number} x @param {number} y @param {number} z @returns {Place | undefined} */
  at(x, y, z) {
    const chunk = this.#column(x, z)?.[(y >> 5) - MIN_CHUNK_Y];
    if (!chunk) return undefined;
    const i = indexOf(x, y, z);
    const { block, filler, rotation, fluid, level } = chunk.entry(i);
    return {
      block: block ? (this.#blocks.get(block) ?? UNKNOWN) : undefined,
      fluid: fluid ? (this.#fluids.get(fluid) ?? UNKNOWN) : undefined,
      filler,
      rotation,
      level,
      localLight: levelOf(chunk.localLight, i),
      globalLight: levelOf(chunk.globalLight, i),
    };
  }

  /** Returns the Y of the highest block or fluid, if there is one. @param {number} x @param {number} z */
  top(x, z) {
    const column = this.#column(x, z) ?? [];
    for (let level = column.length - 1; level >= 0; level--) {
      const chunk = column[level];
      if (!chunk || chunk.isAir) continue;
      for (let y = 31; y >= 0; y--) {
        const { block, fluid } = chunk.entry(indexOf(x, y, z));
        if (block || fluid) return (level + MIN_CHUNK_Y) * 32 + y;
      }
    }
    return undefined;
  }

  /** @param {number} x @param {number} z */
  #column(x, z) {
    return this.#columns.get(`${x >> 5},${z >> 5}`);
  }

  // The rest is for the mirror. Each method that takes a packet returns the X and Z of the columns that it changed.

  /** @param {Schemas["Blocks"]} types @param {Catalog} catalog */
  setTypes(types, catalog) {
    /** @param {Material[] | null} list */
    const byHash = (list) => new Map(list?.map((type) => [catalog.assetCell(type.Id), type]));
    [this.#blocks, this.#fluids] = [byHash(types.Blocks), byHash(types.Fluids)];
  }

  /** @param {Uint8Array} payload */
  setChunk(payload) {
    const view = viewOf(payload);
    const [x, y, z] = [0, 4, 8].map((at) => view.getInt32(at, true));
    let end = 12;
    const array = () => {
      const start = end + 4;
      end = start + view.getUint32(end, true);
      return payload.subarray(start, end);
    };
    const chunk = new Chunk(array(), array(), array());
    if (end > payload.length) throw new Error("it ends too soon");
    if (y < MIN_CHUNK_Y || y >= MIN_CHUNK_Y + COLUMN_CHUNKS) throw new Error("it is outside the world");
    const column = this.#columns.get(`${x},${z}`) ?? [];
    column[y - MIN_CHUNK_Y] = chunk;
    if (this.#columns.set(`${x},${z}`, column).size > MAX_COLUMNS) throw new Error("no view holds so many chunks");
    return [[x, z]];
  }

  /** @param {Uint8Array} payload */
  unload(payload) {
    const [x, z] = readIntegers(payload, 2);
    this.#columns.delete(`${x},${z}`);
    return [[x, z]];
  }

  /** @param {Uint8Array} payload */
  setBlocks(payload) {
    return this.#edit(payload, 22, (block, [filler, rotation]) => ({ block, filler, rotation }));
  }

  /** @param {Uint8Array} payload */
  setFluids(payload) {
    return this.#edit(payload, 21, (fluid, [level]) => ({ fluid, level }));
  }

  /** @param {Uint8Array} payload @param {number} size of a record @param {(type: Cell, rest: Uint8Array) => Partial<Entry>} read */
  #edit(payload, size, read) {
    const count = payload.length / size;
    if (!Number.isInteger(count) || count < 1 || count > 1024) throw new Error("it has the wrong length");
    const view = viewOf(payload);
    const changed = new Map();
    for (let at = 0; at < payload.length; at += size) {
      const [x, y, z] = [0, 4, 8].map((offset) => view.getInt32(at + offset, true));
      const chunk = this.#column(x, z)?.[(y >> 5) - MIN_CHUNK_Y];
      const edit = read(toCell(view.getBigInt64(at + 12, true)), payload.subarray(at + 20));
      chunk?.edits.set(indexOf(x, y, z), { ...chunk.entry(indexOf(x, y, z)), ...edit });
      changed.set(this.#column(x, z), [x >> 5, z >> 5]);
    }
    return [...changed.values()];
  }
}
