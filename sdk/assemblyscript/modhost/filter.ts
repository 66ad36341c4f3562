import { DeclareFilter, FilterOp, Kind } from "./abi_gen";
import { Declaration, Section } from "./declare";
import { Plain } from "./plain";

/** Picks entities by which components they have. Make it at the top level of a file. */
export class Filter {
  /** Matches every entity. */
  @lazy static readonly ANY: Filter = new Filter(0);

  constructor(readonly number: u32) {}

  and(other: Filter): Filter {
    return step(FilterOp.And, this.number, other.number);
  }

  or(other: Filter): Filter {
    return step(FilterOp.Or, this.number, other.number);
  }

  not(): Filter {
    return step(FilterOp.Not, this.number, 0);
  }
}

function step(op: FilterOp, a: u32, b: u32): Filter {
  const declaration = new Declaration(Section.Filter);
  const record = declaration.add<DeclareFilter>(Kind.DeclareFilter);
  record.op = op;
  record.a = a;
  record.b = b;
  return new Filter(declaration.number);
}

/** Matches the entities that have the component T. */
export function has<T>(): Filter {
  return step(FilterOp.Has, Plain.number<T>(), 0);
}

/** Matches the entities that do not have the component T. */
export function lacks<T>(): Filter {
  return has<T>().not();
}
