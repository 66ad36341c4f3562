import { Frame, Next, Slot } from "./abi_gen";
import { Plain } from "./plain";
import { view } from "./slice";
import { Entity } from "./values";

/** The batch in progress. A module has one thread, and the host never re-enters it. */
export class Batch {
  private static address: usize = 0;
  private static nextSlot: usize = 0;
  static nextSpawn: Entity = 0;
  static next: Next = Next.Continue;
  /** The address of the Slice of handles, once they have been fetched. */
  static entities: usize = 0;

  @inline static frame(): Frame {
    return changetype<Frame>(Batch.address);
  }

  static begin(frame: Frame, hasSubject: bool): void {
    Batch.address = changetype<usize>(frame);
    Batch.nextSlot = hasSubject ? 1 : 0;
    Batch.nextSpawn = frame.nextSpawn;
    Batch.next = Next.Continue;
    Batch.entities = 0;
  }

  private static slot(index: usize): Slot {
    return changetype<Slot>(Batch.address + Plain.size<Frame>() + index * Plain.size<Slot>());
  }

  /** Returns the address of a Slice of the subject. */
  static subject(): usize {
    return view(Batch.slot(0).data, Batch.frame().rows);
  }

  /** Returns the address of a Slice of the next column. */
  static column(): usize {
    const slot = Batch.slot(Batch.nextSlot++);
    return view(slot.data, Batch.frame().rows, slot.present);
  }

  static resource(): usize {
    return Batch.slot(Batch.nextSlot++).data;
  }

  @inline static flag(row: i32): usize {
    return usize(Batch.frame().flags) + usize(row);
  }
}
