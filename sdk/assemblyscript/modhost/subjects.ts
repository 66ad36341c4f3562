// The parameters that say what makes a system run. Each is a column, in step with the others.
import { Reason, Trigger } from "./abi_gen";
import { Batch } from "./batch";
import { Plain } from "./plain";
import { Slice } from "./slice";
import { System } from "./system";

@unmanaged
class Flagged<T> extends Slice<T> {
  @inline protected flag(row: i32): usize {
    this.check(row);
    return Batch.flag(row);
  }
}

@unmanaged
class Settled<E> extends Flagged<E> {
  cancelled(row: i32): bool {
    return load<u8>(this.flag(row)) !== 0;
  }
}

/** The parameters of a condition that has none. */
@parameters
export class NoParameters {}

/** The events that a handler gets. If E is cancellable, it may change them in place. */
@unmanaged
export class Events<E> extends Flagged<E> {
  __declare(system: System): void {
    system.__subject(Plain.number<E>(), Trigger.Event);
  }
  __fetch(): Events<E> {
    return changetype<Events<E>>(Batch.subject());
  }

  cancel(row: i32): void {
    store<bool>(this.flag(row), true);
  }
}

/** Events as every handler has left them. */
@unmanaged
export class Outcomes<E> extends Settled<E> {
  __declare(system: System): void {
    system.__subject(Plain.number<E>(), Trigger.Outcome);
  }
  __fetch(): Outcomes<E> {
    return changetype<Outcomes<E>>(Batch.subject());
  }
}

/** Like Outcomes, for the events that this mod sent. */
@unmanaged
export class OwnOutcomes<E> extends Settled<E> {
  __declare(system: System): void {
    system.__subject(Plain.number<E>(), Trigger.OwnOutcome);
  }
  __fetch(): OwnOutcomes<E> {
    return changetype<OwnOutcomes<E>>(Batch.subject());
  }
}

/** Components that came or went, with their values at the time. */
@unmanaged
export class Observed<T> extends Flagged<T> {
  __declare(system: System): void {
    system.__subject(Plain.number<T>(), Trigger.Observe);
  }
  __fetch(): Observed<T> {
    return changetype<Observed<T>>(Batch.subject());
  }

  reason(row: i32): Reason {
    return load<u8>(this.flag(row));
  }

  /** Tells whether the component came, rather than went. */
  gained(row: i32): bool {
    const reason = this.reason(row);
    return reason === Reason.Spawn || reason === Reason.Load || reason === Reason.Attach;
  }
}

/** The parameters of each use of a condition. One that gets no answer fails. */
@unmanaged
export class Checks<P> extends Flagged<P> {
  __declare(system: System): void {
    system.__subject(Plain.number<P>(), Trigger.Condition);
  }
  __fetch(): Checks<P> {
    return changetype<Checks<P>>(Batch.subject());
  }

  answer(row: i32, holds: bool): void {
    store<bool>(this.flag(row), holds);
  }
}
