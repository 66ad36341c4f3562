// How each kind of field turns into cells, and back.
import { toCell, unsigned } from "./bits.js";

/** @import { Cell } from "./bits.js" */
/** @import { Catalog } from "./types.js" */

/** @typedef {{Name: string, Kind: string, Count: number, AssetKind?: string, Precision?: number}} Field */
/** @typedef {"motion" | "difference" | "32 bits" | "64 bits" | "entity" | "asset"} Coding */

/**
 * One item of a field. Encode throws for a value that the server would refuse.
 * @typedef {{coding: Coding, decode: (cell: Cell) => any, encode: (value: any) => Cell}} Codec
 */

/**
 * A whole field. Its cells are all coded alike.
 * @typedef {object} Layout
 * @property {Coding} coding
 * @property {number} size in cells
 * @property {(cells: Cell[]) => any} decode
 * @property {(value: any) => Cell[]} encode
 */

const INFINITE = 2 ** 52;
const scratch = new DataView(new ArrayBuffer(8));
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {Field} field @param {boolean} lasting it is in a component or resource @param {Catalog} catalog @returns {Layout} */
export function layOut(field, lasting, catalog) {
  if (!Number.isInteger(field.Count) || field.Count < 1) throw new Error(`${field.Name} has no valid count`);
  if (field.Kind === "text") return text(field.Count);
  const { coding, decode, encode } = codecOf(field, lasting, catalog);
  if (field.Count === 1) return { coding, size: 1, decode: (cells) => decode(cells[0]), encode: (v) => [encode(v)] };
  return {
    coding,
    size: field.Count,
    decode: (cells) => cells.map(decode),
    encode(values) {
      if (!Array.isArray(values) || values.length > field.Count) throw new Error(`want a list of up to ${field.Count}`);
      return values.map(encode);
    },
  };
}

/** @param {Field} field @param {boolean} lasting @param {Catalog} catalog @returns {Codec} */
function codecOf({ Name, Kind, Precision }, lasting, catalog) {
  const whole = /^(u?)int(8|16|32|64)$/.exec(Kind);
  if (whole) return integer(whole[1] ? BigInt.asUintN : BigInt.asIntN, Number(whole[2]));
  switch (Kind) {
    case "bool":
      return { coding: "difference", decode: (cell) => cell !== 0, encode: (value) => (value ? 1 : 0) };
    case "float32":
      return Precision ? rounded(Precision, Math.fround, lasting) : float32;
    case "float64":
      return Precision ? rounded(Precision, Number, lasting) : float64;
    case "entity":
      return { ...integer(BigInt.asUintN, 31), coding: "entity" };
    case "asset":
      return { coding: "asset", decode: (cell) => catalog.assetId(cell), encode: (id) => catalog.assetCell(id) };
  }
  throw new Error(`${Name} is a ${Kind}, which this client does not know`);
}

/** @param {(bits: number, value: bigint) => bigint} wrap @param {number} bits @returns {Codec} */
function integer(wrap, bits) {
  return {
    coding: "difference",
    decode: (cell) => (bits === 64 ? wrap(64, BigInt(cell)) : Number(wrap(bits, BigInt(cell)))),
    encode(value) {
      if (wrap(bits, BigInt(value)) !== BigInt(value)) throw new Error(`${value} is out of range`);
      return toCell(BigInt(value));
    },
  };
}

/** @param {number} value */
function finite(value) {
  if (!Number.isFinite(value)) throw new Error("want a finite number");
  return value;
}

/** @param {number} step @param {(value: number) => number} narrow @param {boolean} lasting @returns {Codec} */
function rounded(step, narrow, lasting) {
  /** @param {Cell} cell */
  const decode = (cell) => narrow(Number(cell) * (Math.abs(Number(cell)) < INFINITE ? step : Infinity));
  return {
    coding: lasting ? "motion" : "difference",
    decode,
    encode(value) {
      const cell = Math.round(finite(narrow(value)) / step);
      finite(decode(cell));
      return cell;
    },
  };
}

/** @type {Codec} */
const float32 = {
  coding: "32 bits",
  decode(cell) {
    scratch.setUint32(0, Number(cell));
    return scratch.getFloat32(0);
  },
  encode(value) {
    scratch.setFloat32(0, finite(Math.fround(value)));
    return scratch.getUint32(0);
  },
};

/** @type {Codec} */
const float64 = {
  coding: "64 bits",
  decode(cell) {
    scratch.setBigInt64(0, BigInt(cell));
    return scratch.getFloat64(0);
  },
  encode(value) {
    scratch.setFloat64(0, finite(value));
    return toCell(scratch.getBigInt64(0));
  },
};

/** @param {number} capacity in bytes @returns {Layout} */
function text(capacity) {
  const size = Math.ceil(capacity / 8);
  return {
    coding: "64 bits",
    size,
    decode(cells) {
      const view = new DataView(new ArrayBuffer(size * 8));
      for (const [i, cell] of cells.entries()) view.setBigUint64(i * 8, unsigned(cell), true);
      const bytes = new Uint8Array(view.buffer, 0, capacity);
      return utf8.decode(bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes);
    },
    encode(value) {
      const view = new DataView(new ArrayBuffer(size * 8));
      const { read } = new TextEncoder().encodeInto(value, new Uint8Array(view.buffer, 0, capacity));
      if (read < value.length) throw new Error(`the text has over ${capacity} bytes`);
      return Array.from({ length: size }, (_, i) => toCell(view.getBigInt64(i * 8, true)));
    },
  };
}
