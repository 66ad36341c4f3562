import { Arena } from "./arena";

/** Encodes text as UTF-8 at the arena's cursor, without taking the bytes, and returns how many there are. */
export function encode(text: string, limit: i32 = i32.MAX_VALUE): usize {
  const units = min(text.length, limit);
  const at = Arena.peek(3 * units + 8);
  return String.UTF8.encodeUnsafe(changetype<usize>(text), units, at, false, String.UTF8.ErrorMode.REPLACE);
}

/** Fills a text field with as many whole characters as fit. */
export function writeText(field: usize, capacity: usize, text: string): void {
  let size = encode(text, i32(capacity) + 1);
  if (size > capacity) {
    size = capacity;
    while ((load<u8>(Arena.cursor + size) & 0xc0) === 0x80) size--;
  }
  memory.copy(field, Arena.cursor, size);
  memory.fill(field + size, 0, capacity - size);
}
