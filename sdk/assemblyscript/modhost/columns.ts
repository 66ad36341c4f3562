// The parameters that bring a system its data. Each declares its access, and later fetches its slot.
import { Use } from "./abi_gen";
import { Batch } from "./batch";
import { Plain } from "./plain";
import { Slice, Sparse } from "./slice";
import { System } from "./system";

/** A column of the component T. Changes to it are ignored. */
@unmanaged
export class Read<T> extends Slice<T> {
  __declare(system: System): void {
    system.__access(Plain.number<T>(), Use.Column);
  }
  __fetch(): Read<T> {
    return changetype<Read<T>>(Batch.column());
  }
}

/** A column of the component T, to change in place. */
@unmanaged
export class Write<T> extends Slice<T> {
  __declare(system: System): void {
    system.__access(Plain.number<T>(), Use.Column, true);
  }
  __fetch(): Write<T> {
    return changetype<Write<T>>(Batch.column());
  }
}

/** Like Read, but entities without T match too. */
@unmanaged
export class MaybeRead<T> extends Sparse<T> {
  __declare(system: System): void {
    system.__access(Plain.number<T>(), Use.Column, false, true);
  }
  __fetch(): MaybeRead<T> {
    return changetype<MaybeRead<T>>(Batch.column());
  }
}

/** Like Write, but entities without T match too. Changes to their rows are ignored. */
@unmanaged
export class MaybeWrite<T> extends Sparse<T> {
  __declare(system: System): void {
    system.__access(Plain.number<T>(), Use.Column, true, true);
  }
  __fetch(): MaybeWrite<T> {
    return changetype<MaybeWrite<T>>(Batch.column());
  }
}

/** The resource or settings T. Changes to it are ignored. */
@unmanaged
export class ReadResource<T> {
  __declare(system: System): void {
    system.__access(Plain.number<T>(), Use.Resource);
  }
  __fetch(): ReadResource<T> {
    return changetype<ReadResource<T>>(Batch.resource());
  }

  @inline get value(): T {
    return changetype<T>(this);
  }
}

/** The resource T, to change in place. */
@unmanaged
export class WriteResource<T> {
  __declare(system: System): void {
    system.__access(Plain.number<T>(), Use.Resource, true);
  }
  __fetch(): WriteResource<T> {
    return changetype<WriteResource<T>>(Batch.resource());
  }

  @inline get value(): T {
    return changetype<T>(this);
  }
  set value(value: T) {
    Plain.write<T>(changetype<usize>(this), value);
  }
}
