// Packs a table's keys and rows for the host, and reads them back.
import { Arena } from "./arena";
import { Plain } from "./plain";
import { encode } from "./text";

const COUNT_SIZE: usize = 8;

function padded(size: usize): usize {
  return (size + 7) & ~7;
}

/** What the transform's code for a @table calls. It is global, because that code stands in the mod's own files. */
@global
export class ModhostPacking {
  /** The keys or the row of the call in progress. */
  static start: usize = 0;
  static size: usize = 0;
  private static capacity: usize = 0;
  /** What is left of the host's answer. */
  static unread: usize = 0;

  /** Returns room for a piece, which lasts until the next call. */
  static room(size: usize): usize {
    const at = ModhostPacking.size;
    ModhostPacking.size += padded(size);
    if (ModhostPacking.size > ModhostPacking.capacity) {
      const old = ModhostPacking.start;
      ModhostPacking.capacity = 2 * ModhostPacking.size;
      ModhostPacking.start = old ? heap.realloc(old, ModhostPacking.capacity) : heap.alloc(ModhostPacking.capacity);
    }
    return ModhostPacking.start + at;
  }

  private static roomForList(count: usize, size: usize): usize {
    const at = ModhostPacking.room(COUNT_SIZE + count * size);
    store<u64>(at, count);
    return at + COUNT_SIZE;
  }

  static putString(text: string): void {
    const size = encode(text);
    memory.copy(ModhostPacking.roomForList(size, 1), Arena.cursor, size);
  }

  static putList<T>(list: T[]): void {
    const at = ModhostPacking.roomForList(list.length, Plain.size<T>());
    for (let i = 0; i < list.length; i++) Plain.write<T>(at + usize(i) * Plain.size<T>(), unchecked(list[i]));
  }

  /** Returns the address of the answer's next piece. */
  static take(size: usize): usize {
    const at = ModhostPacking.unread;
    ModhostPacking.unread += padded(size);
    return at;
  }

  static takeString(): string {
    const size = load<u32>(ModhostPacking.take(COUNT_SIZE));
    return String.UTF8.decodeUnsafe(ModhostPacking.take(size), size);
  }

  /** Elements that are classes are views of the answer. */
  static takeList<T>(): T[] {
    const list = new Array<T>(load<i32>(ModhostPacking.take(COUNT_SIZE)));
    const at = ModhostPacking.take(usize(list.length) * Plain.size<T>());
    for (let i = 0; i < list.length; i++) list[i] = Plain.read<T>(at + usize(i) * Plain.size<T>());
    return list;
  }
}
