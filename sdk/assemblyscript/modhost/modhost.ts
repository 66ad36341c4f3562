// The host's functions. asc imports them from the module that has this file's name.

export declare function submit(records: usize, length: usize): void;
export declare function lookup(
  request: usize,
  keys: usize,
  keyCount: u32,
  counts: usize,
  rows: usize,
  rowCapacity: u32,
): u32;
