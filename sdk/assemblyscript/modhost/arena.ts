const SMALLEST: usize = 64 << 10;
const ALIGNMENT: usize = 8;

/**
 * Holds values and answers until the batch ends, out of the collector's sight. It settles at one
 * chunk that fits the busiest batch. Each chunk starts with the address of the one that it outgrew.
 */
export class Arena {
  private static chunk: usize = 0;
  private static end: usize = 0;
  /** Where the next value goes. */
  static cursor: usize = 0;

  @inline static room(): usize {
    return Arena.end - Arena.cursor;
  }

  /** Returns size bytes, which hold anything. */
  @inline static take(size: usize): usize {
    const padded = (size + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
    if (padded >= Arena.room()) Arena.grow(padded);
    const at = Arena.cursor;
    Arena.cursor = at + padded;
    return at;
  }

  /** Like take, but the next call hands out the same bytes again. */
  static peek(size: usize): usize {
    if (size >= Arena.room()) Arena.grow(size);
    return Arena.cursor;
  }

  private static grow(size: usize): void {
    const bytes = (max(SMALLEST, 2 * (Arena.end - Arena.chunk)) + size) & ~(ALIGNMENT - 1);
    const chunk = heap.alloc(bytes);
    store<usize>(chunk, Arena.chunk);
    Arena.chunk = chunk;
    Arena.cursor = chunk + ALIGNMENT;
    Arena.end = chunk + bytes;
  }

  /** Makes everything taken so far last for good. */
  static keep(): void {
    Arena.chunk = Arena.cursor = Arena.end = 0;
    Arena.grow(0);
  }

  static reset(): void {
    for (let outgrown = load<usize>(Arena.chunk); outgrown; ) {
      const next = load<usize>(outgrown);
      heap.free(outgrown);
      outgrown = next;
    }
    store<usize>(Arena.chunk, 0);
    Arena.cursor = Arena.chunk + ALIGNMENT;
  }
}
