// Arithmetic on whole columns, four floats at a time, with the same bits as a plain loop gives.
import { Slice } from "./slice";

const LANES = 4;

/** column += other * factor. Pass the floats of two columns, which must be equally many. */
export function addScaled(column: Slice<f32>, other: Slice<f32>, factor: f32): void {
  const length = column.length;
  if (other.length !== length) throw new RangeError(`addScaled got ${length} and ${other.length} floats`);
  const factors = f32x4.splat(factor);
  const whole = length - (length % LANES);
  const end = column.dataStart + usize(whole) * sizeof<f32>();
  for (let to = column.dataStart, from = other.dataStart; to < end; to += sizeof<v128>(), from += sizeof<v128>()) {
    v128.store(to, f32x4.add(v128.load(to), f32x4.mul(v128.load(from), factors)));
  }
  for (let i = whole; i < length; i++) column[i] = column[i] + other[i] * factor;
}

/** column *= factor. */
export function scale(column: Slice<f32>, factor: f32): void {
  const factors = f32x4.splat(factor);
  const whole = column.length - (column.length % LANES);
  const end = column.dataStart + usize(whole) * sizeof<f32>();
  for (let at = column.dataStart; at < end; at += sizeof<v128>()) v128.store(at, f32x4.mul(v128.load(at), factors));
  for (let i = whole; i < column.length; i++) column[i] = column[i] * factor;
}
