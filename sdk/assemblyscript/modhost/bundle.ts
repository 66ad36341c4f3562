import { DeclareBundle, DeclareBundleValue, Kind } from "./abi_gen";
import { Declaration, Section } from "./declare";
import { Plain } from "./plain";

/** A prepared set of components to spawn. Make it at the top level of a file. */
export class Bundle {
  private readonly declaration: Declaration = new Declaration(Section.Bundle);
  readonly number: u32 = this.declaration.number;

  constructor() {
    this.declaration.add<DeclareBundle>(Kind.DeclareBundle);
  }

  /** Reads through the address, which spares a spawn the collector's bookkeeping. */
  @inline static numberOf(bundle: Bundle | null): u32 {
    const at = changetype<usize>(bundle);
    return at ? load<u32>(at, offsetof<Bundle>("number")) : 0;
  }

  with<T>(component: Fields<T>): Bundle {
    const value = changetype<usize>(component);
    this.declaration.add<DeclareBundleValue>(Kind.DeclareBundleValue, value, Plain.size<T>()).type = Plain.number<T>();
    return this;
  }
}
