import { DeclareAccess, DeclareGroup, DeclareOrder, DeclareSystem, Kind, Relation, Trigger, Use } from "./abi_gen";
import { Declaration, Section } from "./declare";
import { Filter, has, lacks } from "./filter";
import { Plain } from "./plain";

function place(declaration: Declaration, relation: Relation, other: string): void {
  declaration.addNamed<DeclareOrder>(Kind.DeclareOrder, other).relation = relation;
}

/** A group of systems. Others are named as types are: "move", "acme:core/move" or "host/Late". */
export class SystemGroup {
  private readonly declaration: Declaration = new Declaration(Section.Group);

  constructor(name: string) {
    this.declaration.addNamed<DeclareGroup>(Kind.DeclareGroup, name);
  }

  inGroup(group: string): SystemGroup {
    place(this.declaration, Relation.In, group);
    return this;
  }

  before(other: string): SystemGroup {
    place(this.declaration, Relation.Before, other);
    return this;
  }

  after(other: string): SystemGroup {
    place(this.declaration, Relation.After, other);
    return this;
  }
}

/** Declares a group, which systems join with inGroup. */
export function systemGroup(name: string): SystemGroup {
  return new SystemGroup(name);
}

interface Parameter {
  __declare(system: System): void;
}

/** A declared system. Its methods are options, and chain. */
export abstract class System {
  @lazy static readonly all: System[] = [];

  private readonly declaration: Declaration = new Declaration(Section.System);
  /** For the SDK's own use, as are the members that begin with two underscores. */
  readonly record!: DeclareSystem;

  constructor(readonly name: string) {
    this.record = this.declaration.addNamed<DeclareSystem>(Kind.DeclareSystem, name);
    System.all.push(this);
  }

  /** Calls the mod's function with the batch in progress. */
  abstract __run(): void;

  __take<P extends Parameter>(): void {
    if (!isDefined(changetype<P>(0).__declare)) {
      ERROR("a system's parameter is Tick, Spatial, or a wrapper such as Read<T>, Write<T> or ReadResource<T>");
    }
    changetype<P>(0).__declare(this);
  }

  __add<Body>(kind: Kind): Body {
    return this.declaration.add<Body>(kind);
  }

  __access(type: u32, use: Use, write: bool = false, optional: bool = false): void {
    const access = this.declaration.add<DeclareAccess>(Kind.DeclareAccess);
    access.type = type;
    access.use = use;
    access.write = write;
    access.optional = optional;
  }

  __subject(type: u32, trigger: Trigger): void {
    if (this.record.subject) {
      throw new Error(`system "${this.name}" takes more than one of Events, Outcomes, Observed and Checks; split it`);
    }
    this.record.subject = type;
    this.record.trigger = trigger;
  }

  /** Narrows the query to entities that match. */
  filter(filter: Filter): System {
    this.record.filter = this.record.filter ? new Filter(this.record.filter).and(filter).number : filter.number;
    return this;
  }

  /** Narrows the query to entities that have the component T. */
  with<T>(): System {
    return this.filter(has<T>());
  }

  /** Narrows the query to entities that lack the component T. */
  without<T>(): System {
    return this.filter(lacks<T>());
  }

  /** Narrows the query to entities whose T has changed since the system last ran. */
  changed<T>(): System {
    this.__access(Plain.number<T>(), Use.Changed);
    return this;
  }

  /** Puts it inside a group. */
  inGroup(group: string): System {
    place(this.declaration, Relation.In, group);
    return this;
  }

  /** Runs it before a system or group, which then sees its writes and commands. */
  before(other: string): System {
    place(this.declaration, Relation.Before, other);
    return this;
  }

  /** Runs it after a system or group, whose writes and commands it then sees. */
  after(other: string): System {
    place(this.declaration, Relation.After, other);
    return this;
  }

  /** Runs it only on ticks that are a multiple of this. Tick.delta grows to match. */
  every(ticks: u32): System {
    this.record.every = ticks;
    return this;
  }

  /** Runs it only on the world's first tick. */
  startup(): System {
    if (this.record.subject) throw new Error(`system "${this.name}" does not run on the tick; remove startup()`);
    this.record.trigger = Trigger.Startup;
    return this;
  }

  /** Gives it one row at a time, and lets its look-ups see its own commands. */
  serial(): System {
    this.record.serial = true;
    return this;
  }

  /** Lets the host split its rows among several instances of the mod. */
  parallel(): System {
    this.record.parallel = true;
    return this;
  }

  /** Cancels a handler's events if it faults, or if its mod is quarantined. */
  failClosed(): System {
    this.record.failClosed = true;
    return this;
  }
}
