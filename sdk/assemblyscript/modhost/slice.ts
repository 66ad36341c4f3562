import { Arena } from "./arena";
import { Plain } from "./plain";

/** Returns the address of a new Slice, or of one of its subclasses, which have at most one more field. */
export function view(data: usize, length: i32, extra: usize = 0): usize {
  const at = Arena.take(offsetof<Sparse<u8>>());
  store<usize>(at, data, offsetof<Sparse<u8>>("dataStart"));
  store<i32>(at, length, offsetof<Sparse<u8>>("length"));
  store<usize>(at, extra, offsetof<Sparse<u8>>("present"));
  return at;
}

function outOfRange(index: i32, length: i32): void {
  throw new RangeError(`index ${index} is outside a slice of length ${length}`);
}

/**
 * Values that lie side by side: a column, an answer, or a field with `@length`.
 * An element that is a class is a view, so `slice[i].x = 1` changes it in place.
 */
@unmanaged
export class Slice<T> {
  [key: number]: T;

  /** The address of the first element, for SIMD kernels. */
  readonly dataStart: usize = 0;
  readonly length: i32 = 0;

  /** Returns zeros that last until the batch ends, and leave no garbage. */
  static scratch<T>(length: i32): Slice<T> {
    const bytes = u64(length) * u64(Plain.size<T>());
    if (length < 0 || bytes > 1 << 29) throw new RangeError(`a slice cannot have ${length} elements`);
    const data = Arena.take(usize(bytes));
    memory.fill(data, 0, usize(bytes));
    return changetype<Slice<T>>(view(data, length));
  }

  /** Returns a copy of an array, which lasts until the batch ends. */
  static from<T>(values: T[]): Slice<T> {
    const slice = Slice.scratch<T>(values.length);
    for (let i = 0; i < values.length; i++) slice[i] = values[i];
    return slice;
  }

  @inline protected check(index: i32): void {
    if (u32(index) >= u32(this.length)) {
      outOfRange(index, this.length);
      unreachable(); // tells the engine that no register needs saving for that call
    }
  }

  @inline @operator("[]") protected get(index: i32): T {
    this.check(index);
    return Plain.read<T>(this.dataStart + usize(index) * Plain.size<T>());
  }

  @inline @operator("[]=") protected set(index: i32, value: T): void {
    this.check(index);
    Plain.write<T>(this.dataStart + usize(index) * Plain.size<T>(), value);
  }

  /** Views the elements from start up to end. */
  subarray(start: i32, end: i32): Slice<T> {
    if (u32(end) > u32(this.length)) outOfRange(end, this.length);
    if (u32(start) > u32(end)) outOfRange(start, end);
    return changetype<Slice<T>>(view(this.dataStart + usize(start) * Plain.size<T>(), end - start));
  }

  /** Copies another slice's elements, and zeroes the rest. */
  copyFrom(source: Slice<T>): void {
    if (source.length > this.length) throw new RangeError(`${source.length} elements do not fit in ${this.length}`);
    const bytes = usize(source.length) * Plain.size<T>();
    memory.copy(this.dataStart, source.dataStart, bytes);
    memory.fill(this.dataStart + bytes, 0, usize(this.length) * Plain.size<T>() - bytes);
  }

  /** Views the elements as their floats. T must hold nothing but f32. */
  get floats(): Slice<f32> {
    Plain.needFloats<T>();
    return changetype<Slice<f32>>(view(this.dataStart, i32((usize(this.length) * Plain.size<T>()) / sizeof<f32>())));
  }
}

/** A slice in which some elements are absent. Those are zeros. */
@unmanaged
export class Sparse<T> extends Slice<T> {
  private present: usize = 0;

  @inline has(index: i32): bool {
    this.check(index);
    return load<u8>(this.present + usize(index)) !== 0;
  }
}

/** The answer to a look-up that has any number of rows for each key. */
@unmanaged
export class Lists<T> {
  /** The rows of every key in turn. */
  all!: Slice<T>;
  /** Where each key's rows end. */
  ends!: Slice<i32>;

  /** Returns the rows for the key at an index. */
  of(index: i32): Slice<T> {
    return this.all.subarray(index === 0 ? 0 : this.ends[index - 1], this.ends[index]);
  }
}
