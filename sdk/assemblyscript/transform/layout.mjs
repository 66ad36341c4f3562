// Lays classes out as C does: nested structs and arrays in place, and padding at the end.
/** @import { ClassDeclaration, DeclarationStatement, FieldDeclaration, TypeNode } from "assemblyscript" */
/** @import { Names } from "./names.mjs" */
import { assetKinds } from "./abi_gen.mjs";
import { compiler, Mistake } from "./compiler.mjs";
import { allowOnly, countArgument, decorator, stringArgument } from "./decorators.mjs";
import { wireOf, wireOptions } from "./wire.mjs";

/**
 * @typedef {{ size: number, align: number }} Extent
 * @typedef {Extent & { is: "scalar" | "enum" | "text", kind: string, assetKind?: string }} Leaf
 * @typedef {Extent & { is: "array", element: Shape, count: number }} FixedArray
 * @typedef {Extent & { is: "struct", fields: Field[] }} Struct
 * @typedef {Leaf | FixedArray | Struct} Shape
 * @typedef {{ precision: number, secrecy: number }} Wire
 * @typedef {{ node: FieldDeclaration, name: string, former?: string, offset: number, shape: Shape, wire?: Wire }} Field
 */

/** The decorators that make a class plain data, and the ABI's role for each. */
export const roles = new Map([
  ["component", "Component"],
  ["event", "Event"],
  ["resource", "Resource"],
  ["settings", "Settings"],
  ["parameters", "Parameters"],
  ["assetKind", "Asset"],
  ["struct", undefined],
]);

/** @type {Map<string, Leaf>} */
const scalars = new Map([["bool", scalar("Bool", 1)]]);
for (const bits of [8, 16, 32, 64]) {
  scalars.set(`i${bits}`, scalar(`Int${bits}`, bits / 8)).set(`u${bits}`, scalar(`Uint${bits}`, bits / 8));
  if (bits >= 32) scalars.set(`f${bits}`, scalar(`Float${bits}`, bits / 8));
}
scalars.set("boolean", scalar("Bool", 1)).set("number", scalar("Float64", 8));

/**
 * @param {string} kind
 * @param {number} size
 * @param {string} [assetKind]
 * @returns {Leaf}
 */
function scalar(kind, size, assetKind) {
  return { is: "scalar", kind, size, align: size, assetKind };
}

/** @param {DeclarationStatement} node */
export const roleDecorator = (node) => [...roles.keys()].find((name) => decorator(node, name));

/** @param {DeclarationStatement} node */
export const hostName = (node) => stringArgument(node, "named") ?? node.name.text;

/** @type {(offset: number, align: number) => number} */
const alignUp = (offset, align) => Math.ceil(offset / align) * align;

export class Layouts {
  /** @param {Names} names */
  constructor(names) {
    this.names = names;
    /** @type {Set<DeclarationStatement>} The classes and aliases being laid out. */
    this.open = new Set();
    /** @type {Map<ClassDeclaration, Struct>} */
    this.done = new Map();
  }

  /** @param {ClassDeclaration} node */
  struct(node) {
    const struct = this.done.get(node) ?? this.inside(node, () => this.arrange(node));
    this.done.set(node, struct);
    return struct;
  }

  /**
   * @template T
   * @param {DeclarationStatement} node
   * @param {() => T} work
   */
  inside(node, work) {
    if (this.open.has(node)) throw new Mistake(node.name, `${node.name.text} contains itself; hold an Entity instead`);
    this.open.add(node);
    try {
      return work();
    } finally {
      this.open.delete(node);
    }
  }

  /** @param {ClassDeclaration} node */
  arrange(node) {
    /** @type {Struct} */
    const struct = { is: "struct", size: 0, align: 1, fields: [] };
    for (const member of node.members) {
      if (!(member instanceof compiler.FieldDeclaration) || member.is(compiler.CommonFlags.Static)) continue;
      allowOnly(member, ["text", "length", "refersTo", "named", "renamedFrom", ...wireOptions]);
      if (!member.type) throw new Mistake(member.name, `${member.name.text} needs a type, such as f32`);
      const shape = this.shape(member.type, member);
      const offset = alignUp(struct.size, shape.align);
      const former = stringArgument(member, "renamedFrom");
      struct.fields.push({ node: member, name: hostName(member), former, offset, shape, wire: wireOf(member, shape) });
      struct.size = offset + shape.size;
      struct.align = Math.max(struct.align, shape.align);
    }
    struct.size = alignUp(struct.size, struct.align);
    return struct;
  }

  /**
   * @param {TypeNode} type
   * @param {FieldDeclaration} field
   * @returns {Shape}
   */
  shape(type, field) {
    if (!(type instanceof compiler.NamedTypeNode) || type.isNullable) throw notPlain(field);
    const name = type.name.identifier.text;
    const builtIn = scalars.get(name);
    if (builtIn) return builtIn;
    if (name === "string") return { is: "text", kind: "Text", size: countArgument(field, "text"), align: 1 };

    const found = this.names.resolve(type.name);
    const special = found?.range.source.internalPath.startsWith("~lib/modhost/") && this.ofSDK(found, type, field);
    if (special) return special;
    if (found instanceof compiler.EnumDeclaration) return { is: "enum", kind: "Uint8", size: 1, align: 1 };
    if (found instanceof compiler.TypeDeclaration) return this.inside(found, () => this.shape(found.type, field));
    if (found instanceof compiler.ClassDeclaration && roleDecorator(found)) return this.struct(found);
    throw notPlain(field);
  }

  /**
   * Handles the SDK's types that mean more to the host than their definitions say.
   * @param {DeclarationStatement} found
   * @param {import("assemblyscript").NamedTypeNode} type
   * @param {FieldDeclaration} field
   * @returns {Shape | undefined}
   */
  ofSDK(found, type, field) {
    const name = found.name.text;
    const argument = type.typeArguments?.[0];
    if (name === "Entity") return scalar("Entity", 8);
    if (name === "Asset") return scalar("Asset", 8, stringArgument(field, "refersTo"));
    if (assetKinds.has(name)) return scalar("Asset", 8, assetKinds.get(name));
    if (name === "Ref" && argument instanceof compiler.NamedTypeNode) {
      const kind = this.names.resolve(argument.name);
      if (kind && decorator(kind, "assetKind")) return scalar("Asset", 8, hostName(kind));
      throw new Mistake(argument, "Ref takes a class with @assetKind");
    }
    if (name !== "Slice" || !argument) return undefined;
    const element = this.shape(argument, field);
    if (element.is !== "scalar" && element.is !== "struct") {
      throw new Mistake(argument, "a Slice cannot hold strings, enums or slices; wrap each in a @struct class");
    }
    const count = countArgument(field, "length");
    return { is: "array", element, count, size: element.size * count, align: element.align };
  }
}

/** @param {FieldDeclaration} field */
function notPlain(field) {
  return new Mistake(
    field.type ?? field,
    `${field.name.text} is not plain data; use a bool, a sized number, an enum, an Entity, an asset reference, ` +
      "a @struct class, a string with @text or a Slice with @length",
  );
}
