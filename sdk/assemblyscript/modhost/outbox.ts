import { Header, Kind, RECORD_ALIGNMENT } from "./abi_gen";
import * as host from "./modhost";
import { Plain } from "./plain";

const CAPACITY: usize = 64 << 10;
const BUFFER = memory.data(64 << 10, 16);

/** Holds commands until it is full, a look-up is made or the batch ends. */
export class Outbox {
  private static used: usize = 0;

  /** Fills in a record's header, and returns its body. */
  @inline static begin<Body>(at: usize, kind: Kind, tail: usize): Body {
    changetype<Header>(at).kind = kind;
    changetype<Header>(at).size = u32(Outbox.recordSize<Body>(tail));
    return changetype<Body>(at + Plain.size<Header>());
  }

  @inline static recordSize<Body>(tail: usize): usize {
    return Plain.size<Header>() + Plain.size<Body>() + tail;
  }

  @inline static tailOf<Body>(body: Body): usize {
    return changetype<usize>(body) + Plain.size<Body>();
  }

  /** Adds a command. The caller sets every field of the body that this returns. */
  @inline static append<Body>(kind: Kind, tail: usize = 0): Body {
    const size = (Outbox.recordSize<Body>(tail) + RECORD_ALIGNMENT - 1) & ~(RECORD_ALIGNMENT - 1);
    assert(size <= CAPACITY, "this value is too large for a command");
    if (Outbox.used + size > CAPACITY) Outbox.submit();
    const at = BUFFER + Outbox.used;
    Outbox.used += size;
    return Outbox.begin<Body>(at, kind, tail);
  }

  @inline static push<Body>(kind: Kind, command: Body): void {
    Plain.write<Body>(changetype<usize>(Outbox.append<Body>(kind)), command);
  }

  static submit(): void {
    if (Outbox.used > 0) host.submit(BUFFER, Outbox.used);
    Outbox.used = 0;
  }

  /** Starts a look-up's request in the emptied buffer. Submitting also lets a serial system see its commands. */
  @inline static request<Body>(kind: Kind): Body {
    Outbox.submit();
    return Outbox.begin<Body>(BUFFER, kind, 0);
  }

  /** Asks the latest request, and returns how many rows the whole answer has. */
  static ask(keys: usize, keyCount: i32, counts: usize, rows: usize, capacity: i32): i32 {
    return keyCount === 0 ? 0 : host.lookup(BUFFER, keys, keyCount, counts, rows, capacity);
  }
}
