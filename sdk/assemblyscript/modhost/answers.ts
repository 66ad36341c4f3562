// Each function asks the latest Outbox.request, for one shape of answer.
import { Arena } from "./arena";
import { Outbox } from "./outbox";
import { Plain } from "./plain";
import { Lists, Slice, Sparse, view } from "./slice";

const KEY = memory.data(8, 8);
const COUNT = memory.data(4, 4);

/** Stands for the key of a look-up that has none. */
export const NO_KEY: u64 = 0;

function addressOf<Key>(key: Key): usize {
  if (isReference<Key>()) return changetype<usize>(key);
  store<Key>(KEY, key);
  return KEY;
}

function takeCounts(keys: i32): usize {
  return Arena.take(usize(keys) * sizeof<u32>());
}

/** Turns counts of 0 or 1 into bytes, in the same memory. */
function narrow(counts: usize, keys: i32): usize {
  let i: usize = 0;
  for (; i + 4 <= usize(keys); i += 4) {
    const four = load<u64>(counts + 4 * i) | (load<u64>(counts + 4 * i, 8) << 16);
    store<u32>(counts + i, u32(four | (four >> 24)));
  }
  for (; i < usize(keys); i++) store<u8>(counts + i, load<u32>(counts + 4 * i));
  return counts;
}

export function whether<Key>(key: Key): bool {
  Outbox.ask(addressOf<Key>(key), 1, COUNT, COUNT, 0);
  return load<u32>(COUNT) !== 0;
}

export function whetherEach<Key>(keys: Slice<Key>): Slice<bool> {
  const counts = takeCounts(keys.length);
  Outbox.ask(keys.dataStart, keys.length, counts, counts, 0);
  return changetype<Slice<bool>>(view(narrow(counts, keys.length), keys.length));
}

/** Returns zeros where there is no row. */
export function rowOrZero<Key, Row>(key: Key): Row {
  const at = Arena.take(Plain.size<Row>());
  Outbox.ask(addressOf<Key>(key), 1, COUNT, at, 1);
  return Plain.read<Row>(at);
}

export function rowOr<Key, Row>(key: Key, otherwise: Row): Row {
  const found = rowOrZero<Key, Row>(key);
  return load<u32>(COUNT) !== 0 ? found : otherwise;
}

export function row<Key, Row>(key: Key): Row | null {
  const found = rowOrZero<Key, Row>(key);
  return load<u32>(COUNT) !== 0 ? found : null;
}

export function rowEach<Key, Row>(keys: Slice<Key>): Sparse<Row> {
  const counts = takeCounts(keys.length);
  const rows = Arena.take(usize(keys.length) * Plain.size<Row>());
  Outbox.ask(keys.dataStart, keys.length, counts, rows, keys.length);
  return changetype<Sparse<Row>>(view(rows, keys.length, narrow(counts, keys.length)));
}

/** Offers all the room that the arena has left, and takes only what the answer fills. */
function manyRows<Row>(keys: usize, keyCount: i32, counts: usize): Slice<Row> {
  const offered = Arena.cursor;
  const room = i32(Arena.room() / Plain.size<Row>());
  const total = Outbox.ask(keys, keyCount, counts, offered, room);
  const rows = Arena.take(usize(total) * Plain.size<Row>());
  if (rows !== offered) Outbox.ask(keys, keyCount, counts, rows, total);
  return changetype<Slice<Row>>(view(rows, total));
}

export function list<Key, Row>(key: Key): Slice<Row> {
  return manyRows<Row>(addressOf<Key>(key), 1, COUNT);
}

export function listEach<Key, Row>(keys: Slice<Key>): Lists<Row> {
  const lists = changetype<Lists<Row>>(Arena.take(offsetof<Lists<Row>>()));
  const ends = changetype<Slice<i32>>(view(takeCounts(keys.length), keys.length));
  lists.all = manyRows<Row>(keys.dataStart, keys.length, ends.dataStart);
  for (let i = 1; i < ends.length; i++) ends[i] = ends[i] + ends[i - 1];
  lists.ends = ends;
  return lists;
}
