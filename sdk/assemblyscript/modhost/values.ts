import { Arena } from "./arena";
import { Plain } from "./plain";
import { Slice } from "./slice";
import { encode } from "./text";

/** A handle. One to a removed entity never reaches another. */
export type Entity = u64;

/** No entity. As the target of an event, it means the world. */
export const NOBODY: Entity = 0;

/** Refers to an asset of any kind. Zero is none. */
export type Asset = u64;

/** Refers to an asset of a kind that has `@assetKind`. */
export type Ref<_Kind> = u64;

/** Returns the reference for an id without declaring it, so the asset need not exist. */
export function assetOf(id: string): Asset {
  const size = encode(id);
  let hash: u64 = 0xcbf29ce484222325;
  for (let i: usize = 0; i < size; i++) hash = (hash ^ load<u8>(Arena.cursor + i)) * 0x100000001b3;
  return size ? hash : 0;
}

/** Decodes an answer that is UTF-8, such as that of assetName. */
export function textOf(bytes: Slice<u8>): string {
  return String.UTF8.decodeUnsafe(bytes.dataStart, bytes.length);
}

/** Returns a copy of a component or other plain class, which lasts until the batch ends. */
export function copyOf<T>(value: T): T {
  const at = Arena.take(Plain.size<T>());
  Plain.write<T>(at, value);
  return Plain.read<T>(at);
}

/** A point or direction. Its methods return new vectors, which last until the batch ends. */
@struct
export class Vec3 {
  x: f32 = 0;
  y: f32 = 0;
  z: f32 = 0;

  plus(other: Vec3): Vec3 {
    return vec3(this.x + other.x, this.y + other.y, this.z + other.z);
  }

  minus(other: Vec3): Vec3 {
    return vec3(this.x - other.x, this.y - other.y, this.z - other.z);
  }

  scaled(factor: f32): Vec3 {
    return vec3(this.x * factor, this.y * factor, this.z * factor);
  }

  dot(other: Vec3): f32 {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  length(): f32 {
    return sqrt<f32>(this.dot(this));
  }

  /** Returns the vector of length 1 in the same direction, or zero for zero. */
  normalized(): Vec3 {
    const length = this.length();
    return this.scaled(length === 0 ? 0 : 1 / length);
  }
}

export function vec3(x: f32, y: f32, z: f32): Vec3 {
  const vector = new Vec3();
  vector.x = x;
  vector.y = y;
  vector.z = z;
  return vector;
}
