// The protocol's streams of bits.

/**
 * A signed 64-bit integer: a number wherever that is exact, and otherwise a bigint. Each value thus
 * has one form, so === compares cells, and the usual small ones cost no allocation.
 * @typedef {number | bigint} Cell
 */

/** Wraps an integer to 64 bits. @param {bigint} value @returns {Cell} */
export function toCell(value) {
  const wrapped = BigInt.asIntN(64, value);
  return Number.isSafeInteger(Number(wrapped)) ? Number(wrapped) : wrapped;
}

/** @param {Cell} cell */
export const unsigned = (cell) => BigInt.asUintN(64, BigInt(cell));

/** @param {Cell} a @param {Cell} b @returns {Cell} */
export function add(a, b) {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a + b)) return a + b;
  return toCell(BigInt(a) + BigInt(b));
}

/** Reader throws where the bits are not what it is asked for. */
export class Reader {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get #left() {
    return this.#bytes.length * 8 - this.#at;
  }

  /** Returns the next 25 bits or more, with zeros past the end. */
  #peek() {
    const bytes = this.#bytes;
    const i = this.#at >> 3;
    return (bytes[i] | (bytes[i + 1] << 8) | (bytes[i + 2] << 16) | (bytes[i + 3] << 24)) >>> (this.#at & 7);
  }

  /** @param {number} count at most 50 @returns {number} */
  bits(count) {
    if (count > 25) return this.bits(25) + this.bits(count - 25) * 2 ** 25;
    if (count > this.#left) throw new Error("it ends too soon");
    const value = this.#peek() & ((1 << count) - 1);
    this.#at += count;
    return value;
  }

  /** @param {number} count from 32 to 64 */
  wideBits(count) {
    return BigInt(this.bits(32)) | (BigInt(this.bits(count - 32)) << 32n);
  }

  /** Reads an unsigned number, which is a bigint if it is over 2⁵⁰. */
  number() {
    const next = this.#peek();
    let zeros = 31 - Math.clz32(next & -next);
    if (zeros >= 0 && zeros <= 12) return (this.bits(2 * zeros + 1) >> (zeros + 1)) + (1 << zeros) - 1;
    for (zeros = 0; this.bits(1) === 0; zeros++) {
      if (zeros === 64) throw new Error("it has a number of over 64 bits");
    }
    if (zeros <= 50) return 2 ** zeros - 1 + this.bits(zeros);
    return BigInt.asUintN(64, (1n << BigInt(zeros)) - 1n + this.wideBits(zeros));
  }

  /** @returns {Cell} */
  signed() {
    const n = this.number();
    if (typeof n === "bigint") return toCell((n >> 1n) ^ -(n & 1n));
    return n % 2 === 0 ? n / 2 : -(n + 1) / 2;
  }

  /** Reads a number that must be less than limit. @param {number} limit */
  below(limit) {
    const n = this.number();
    if (n >= limit) throw new Error("it has a number out of range");
    return Number(n);
  }

  /** Reads how many things follow, each of which takes at least a bit. */
  count() {
    return this.below(this.#left + 1);
  }

  /** Reads the next of a rising list. @param {number} last or -1 @param {number} limit */
  after(last, limit) {
    return last + 1 + this.below(limit - last - 1);
  }

  /** Reads a rising list. @param {number} count @param {number} limit */
  rising(count, limit) {
    /** @type {number[]} */
    const items = [];
    while (items.length < count) items.push(this.after(items.at(-1) ?? -1, limit));
    return items;
  }

  end() {
    if (this.#left >= 8) throw new Error("it has bytes left over");
  }
}

/** Writer favours plainness over speed, as a client writes little. */
export class Writer {
  /** @type {number[]} */
  bytes = [];
  #at = 0;

  /** @param {Cell} value @param {number} count */
  bits(value, count) {
    for (let rest = BigInt(value), i = 0; i < count; i++, rest >>= 1n, this.#at++) {
      this.bytes[this.#at >> 3] |= Number(rest & 1n) << (this.#at & 7);
    }
  }

  /** @param {Cell} value */
  number(value) {
    const successor = unsigned(value) + 1n;
    const zeros = successor.toString(2).length - 1;
    this.bits(1n << BigInt(zeros), zeros + 1);
    this.bits(successor, zeros);
  }

  /** @param {Cell} value */
  signed(value) {
    this.number((BigInt(value) << 1n) ^ (BigInt(value) >> 63n));
  }
}
