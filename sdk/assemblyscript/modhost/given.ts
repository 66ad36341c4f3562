import { Optional } from "./abi_gen";

/** Returns an Optional that holds a number. */
export function given(value: f64): Optional {
  return { value, given: true };
}
