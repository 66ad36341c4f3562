export declare class Host {
  @external("modhost", "submit")
  static submit(records: usize, length: usize): void;

  @external("modhost", "lookup")
  static lookup(request: usize, keys: usize, keyCount: u32, counts: usize, rows: usize, rowCapacity: u32): u32;

  @external("wasi_snapshot_preview1", "fd_write")
  static write(descriptor: u32, vectors: usize, vectorCount: u32, written: usize): u32;

  @external("wasi_snapshot_preview1", "random_get")
  static random(buffer: usize, length: usize): u32;
}
