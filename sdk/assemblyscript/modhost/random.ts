/** SplitMix64's finaliser. */
export function mix(value: u64): u64 {
  let z = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

/** A stream of numbers that depends only on the world's seed, the tick, the system and a key. */
@struct
export class Random {
  state: u64 = 0;

  /** Returns the next 64 bits. */
  bits(): u64 {
    this.state += 0x9e3779b97f4a7c15;
    return mix(this.state);
  }

  /** Returns a number in [0, 1). */
  float32(): f32 {
    return f32(i32(this.bits() >> 40)) / f32(1 << 24);
  }

  /** Returns a number in [0, 1). */
  float64(): f64 {
    return f64(i64(this.bits() >> 11)) / f64(u64(1) << 53);
  }

  /** Returns an integer in [0, n), or 0 if n is 0. */
  below(n: u32): u32 {
    return u32(((this.bits() >> 32) * u64(n)) >> 32);
  }

  between(low: f32, high: f32): f32 {
    return low + (high - low) * this.float32();
  }

  /** Returns true with the given probability. */
  chance(probability: f32): bool {
    return this.float32() < probability;
  }
}
