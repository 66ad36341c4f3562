// @ts-nocheck: the transform adds the members that begin with two underscores.

/** Treats numbers, which are values, and plain classes, which are addresses, alike. */
export class Plain {
  @inline static size<T>(): usize {
    if (isReference<T>()) return changetype<T>(0).__size();
    else return sizeof<T>();
  }

  /** Returns the number at an address, or a view of the bytes there. */
  @inline static read<T>(at: usize): T {
    if (isReference<T>()) return changetype<T>(at);
    else return load<T>(at);
  }

  @inline static write<T>(at: usize, value: T): void {
    if (isReference<T>()) value.__copyTo(at);
    else store<T>(at, value);
  }

  /** Returns the number under which T is declared. */
  @inline static number<T>(): u32 {
    if (!isDefined(changetype<T>(0).__number)) ERROR("this class needs a decorator, such as @component or @event");
    return changetype<T>(0).__number();
  }

  /** Like number, for a type that clients receive. */
  @inline static sentNumber<T>(): u32 {
    if (!isDefined(changetype<T>(0).__sent)) ERROR("no client receives this class; give it @toViewers or @toOwner");
    return Plain.number<T>();
  }

  static nameOf<T>(): string {
    return changetype<T>(0).__name();
  }

  @inline static needFloats<T>(): void {
    if (isReference<T>() ? !isDefined(changetype<T>(0).__floats) : !isFloat<T>() || sizeof<T>() !== 4) {
      ERROR("floats needs a type that holds nothing but f32");
    }
  }
}
