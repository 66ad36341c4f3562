import { effectNamed, patternNamed, Slice, statNamed, tagNamed } from "modhost";

export const venom = effectNamed("Venom");
export const stamina = statNamed("Stamina");
export const marked = tagNamed("Marked");
export const edible = patternNamed("Edible");

/** Folds values into a number. */
@struct
export class Sum {
  value: u64 = 0;

  add(value: u64): Sum {
    this.value = this.value * 1000003 + value;
    return this;
  }

  flag(value: bool): Sum {
    return this.add(value ? 1 : 0);
  }

  float(value: f64): Sum {
    return this.add(reinterpret<u64>(value));
  }

  flags(values: Slice<bool>): Sum {
    for (let i = 0; i < values.length; i++) this.flag(values[i]);
    return this;
  }

  list<T extends number>(values: Slice<T>): Sum {
    this.add(values.length);
    for (let i = 0; i < values.length; i++) this.add(values[i]);
    return this;
  }

  text(text: string): Sum {
    const bytes = Uint8Array.wrap(String.UTF8.encode(text));
    this.add(bytes.length);
    for (let i = 0; i < bytes.length; i++) this.add(bytes[i]);
    return this;
  }
}

export function fold(value: u64): Sum {
  const sum = new Sum();
  sum.value = value;
  return sum;
}
