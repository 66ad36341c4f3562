// The functions that the host calls.
import "./index";
import { Frame, Next } from "./abi_gen";
import { Arena } from "./arena";
import { Batch } from "./batch";
import { Declaration } from "./declare";
import { Outbox } from "./outbox";
import { System } from "./system";

export function modhost_v1_declare(_zero: u32): u32 {
  Declaration.submitAll();
  Arena.keep();
  return 0;
}

let reserved: usize = 0;
let reservedSize: usize = 0;

/** The allocator aligns everything to 16 bytes, as columns must be. */
export function modhost_v1_reserve(size: usize): usize {
  if (size > reservedSize) {
    heap.free(reserved);
    reservedSize = size + size / 4;
    reserved = heap.alloc(reservedSize);
  }
  return reserved;
}

export function modhost_v1_run(frame: Frame): Next {
  const system = System.all[frame.system - 1];
  Batch.begin(frame, system.record.subject !== 0);
  system.__run();
  Outbox.submit();
  Arena.reset();
  return Batch.next;
}
