import { DeclareBundle, DeclareBundleValue, Kind } from "./abi_gen";
import { Declaration, Section } from "./declare";
import { Plain } from "./plain";

/** A prepared set of components to spawn. Make it at the top level of a file. */
export class Bundle {
  private readonly declaration: Declaration = new Declaration(Section.Bundle);

  constructor() {
    this.declaration.add<DeclareBundle>(Kind.DeclareBundle);
  }

  get number(): u32 {
    return this.declaration.number;
  }

  with<T>(component: Fields<T>): Bundle {
    const value = changetype<usize>(component);
    this.declaration.add<DeclareBundleValue>(Kind.DeclareBundleValue, value, Plain.size<T>()).type = Plain.number<T>();
    return this;
  }
}
