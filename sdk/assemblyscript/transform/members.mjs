// Writes the members that take the place of a class's fields. ModhostGlue is in modhost/glue.ts.
// asconfig.json defines __load and __store, since a mod's own names could hide the built-in ones.
/** @import { Field, Shape, Struct } from "./layout.mjs" */
import { literal } from "./literal.mjs";

/** Past this size, one bulk instruction is faster than a run of loads and stores. */
const unrolledBytes = 128;

/** Stands for a field's initializer, whose own nodes replace it so that errors point at the mod's line. */
export const placeholder = "__initializer";

/** Starts each accessor's name until it is parsed: a field may be named `class`, but asc parses no such accessor. */
export const accessorPrefix = "__field_";

const self = "changetype<usize>(this)";

/**
 * @param {string} name
 * @param {Struct} struct
 * @param {{ number: number, name: string, sent: boolean } | undefined} declared What the host knows it as.
 */
export function members(name, struct, declared) {
  const { size, fields } = struct;
  const zero = pieces(size, (type, at) => `__store<${type}>(at, 0, ${at});`) ?? `ModhostGlue.zero(at, ${size});`;
  const copy =
    pieces(size, (type, at) => `__store<${type}>(to, __load<${type}>(${self}, ${at}), ${at});`) ??
    `ModhostGlue.copy(to, ${self}, ${size});`;
  return [
    `@inline constructor() { const at = ModhostGlue.take(${size}); ${zero} changetype<${name}>(at).__setDefaults();`,
    `return changetype<${name}>(at); }`,
    `__setDefaults(): void { ${fields.map(setDefault).join(" ")} }`,
    `@inline __size(): usize { return ${size}; }`,
    `@inline __copyTo(to: usize): void { ${copy} }`,
    onlyFloats(struct) ? "__floats(): void {}" : "",
    declared ? `@inline __number(): u32 { return ${declared.number}; }` : "",
    declared ? `__name(): string { return ${literal(declared.name)}; }` : "",
    declared?.sent ? "__sent(): void {}" : "",
    ...fields.map(accessors),
  ].join("\n");
}

/**
 * @param {number} size
 * @param {(type: string, at: number) => string} statement
 */
function pieces(size, statement) {
  if (size > unrolledBytes) return undefined;
  let code = "";
  let at = 0;
  for (const width of [8, 4, 2, 1]) {
    for (; at + width <= size; at += width) code += statement(`u${8 * width}`, at);
  }
  return code;
}

/** @param {Field} field */
function setDefault({ node, shape }) {
  const field = `this.${node.name.text}`;
  if (node.initializer) return `${field} = ${placeholder};`;
  if (shape.is === "struct") return `${field}.__setDefaults();`;
  if (shape.is !== "array" || shape.element.is !== "struct") return "";
  return `for (let i = 0, all = ${field}; i < all.length; i++) all[i].__setDefaults();`;
}

/** @param {Field} field */
function accessors({ node, offset, shape }) {
  const type = node.type?.range.toString();
  const at = `${self} + ${offset}`;
  const [get, set] = {
    scalar: [`__load<${type}>(${self}, ${offset})`, `__store<${type}>(${self}, value, ${offset})`],
    enum: [`<${type}>__load<u8>(${at})`, `__store<u8>(${at}, ModhostGlue.enumByte(value))`],
    text: [`ModhostGlue.readText(${at}, ${shape.size})`, `ModhostGlue.writeText(${at}, ${shape.size}, value)`],
    struct: [`changetype<${type}>(${at})`, `value.__copyTo(${at})`],
    array: [
      `changetype<${type}>(ModhostGlue.slice(${at}, ${shape.is === "array" && shape.count}))`,
      `this.${node.name.text}.copyFrom(value)`,
    ],
  }[shape.is];
  return `@inline get ${accessorPrefix}${node.name.text}(): ${type} { return ${get}; }
    @inline set ${accessorPrefix}${node.name.text}(value: ${type}) { ${set}; }`;
}

/**
 * @param {Shape} shape
 * @returns {boolean}
 */
function onlyFloats(shape) {
  if (shape.is === "struct") return shape.fields.every((field) => onlyFloats(field.shape));
  return shape.is === "array" ? onlyFloats(shape.element) : shape.kind === "Float32";
}
