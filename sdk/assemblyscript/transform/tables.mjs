// Gives a class with @table the methods that pack and unpack it, and declares it. It stays an ordinary class.
/** @import { ClassDeclaration, FieldDeclaration } from "assemblyscript" */
/** @import { Field, Layouts, Shape, Struct } from "./layout.mjs" */
import { compiler, Mistake } from "./compiler.mjs";
import { allowOnly, decorator, stringArgument, stringArguments } from "./decorators.mjs";
import { hostName } from "./layout.mjs";
import { literal } from "./literal.mjs";
import { call, details, flatten } from "./schema.mjs";

/**
 * @typedef {{ node: FieldDeclaration, name: string, former?: string, offset: number }} Place
 * @typedef {Place & { element?: Shape, elementType?: string }} List A string has no element.
 * @typedef {{ fixed: Struct, lists: List[] }} Half The key or the row.
 */

/**
 * Returns the code of the methods to add to the class, and of the statement that declares it.
 * @param {ClassDeclaration} node
 * @param {number} number
 * @param {Layouts} layouts
 */
export function table(node, number, layouts) {
  const name = node.name.text;
  allowOnly(node, ["table", "named", "renamedFrom", "discard", "readOnly"]);
  if (node.isGeneric || node.extendsType || node.members.some((m) => m.is(compiler.CommonFlags.Constructor))) {
    throw new Mistake(node.name, `${name} is a table, so it cannot be generic, inherit or have a constructor`);
  }
  const fields = node.members
    .filter((member) => member instanceof compiler.FieldDeclaration)
    .filter((member) => !member.is(compiler.CommonFlags.Static));
  const keyFields = fields.filter((field) => decorator(field, "key"));
  if (keyFields.length === 0) throw new Mistake(node.name, `${name} needs a key; write @key before one or more fields`);
  const key = arrange(keyFields, layouts);
  const row = arrange(
    fields.filter((field) => !keyFields.includes(field)),
    layouts,
  );
  const members = [
    `@inline __table(): u32 { return ${number}; }`,
    `__copyKey(from: ${name}): void { ${keyFields.map((f) => `this.${f.name.text} = from.${f.name.text};`).join(" ")} }`,
    packers("Key", key),
    packers("Row", row),
  ];
  const former = stringArgument(node, "renamedFrom");
  const declaration = [
    `{ new ${name}().__packRow();`,
    `const schema = ModhostGlue.declareTable(${number}, ${literal(hostName(node))}, ${row.fixed.size},`,
    `${Boolean(decorator(node, "readOnly"))});`,
    ...describe(row),
    former ? call("rename", former, "") : "",
    ...stringArguments(node, "discard").map((field) => call("discard", field)),
    call("key", key.fixed.size),
    ...describe(key),
    "}",
  ];
  return { members: members.join("\n"), declaration: declaration.join("\n") };
}

/**
 * Puts each field at a multiple of 8 bytes, in the order written.
 * @param {FieldDeclaration[]} fields
 * @param {Layouts} layouts
 */
function arrange(fields, layouts) {
  /** @type {Half} */
  const half = { fixed: { is: "struct", size: 0, align: 8, fields: [] }, lists: [] };
  for (const node of fields) {
    allowOnly(node, ["key", "text", "length", "refersTo", "named", "renamedFrom"]);
    const { type } = node;
    if (!(type instanceof compiler.NamedTypeNode)) throw new Mistake(node.name, `${node.name.text} needs a type`);
    const place = { node, name: hostName(node), former: stringArgument(node, "renamedFrom"), offset: half.fixed.size };
    const typeName = type.isNullable ? "" : type.name.identifier.text;
    let size = 8;
    if (typeName === "string" && !decorator(node, "text")) {
      half.lists.push(place);
    } else if (typeName === "Array" && type.typeArguments) {
      half.lists.push({ ...place, ...elementOf(type.typeArguments[0], node, layouts) });
    } else {
      const shape = layouts.shape(type, node);
      half.fixed.fields.push({ ...place, shape });
      size = Math.ceil(shape.size / 8) * 8;
    }
    half.fixed.size += size;
  }
  return half;
}

/**
 * @param {import("assemblyscript").TypeNode} type
 * @param {FieldDeclaration} field
 * @param {Layouts} layouts
 */
function elementOf(type, field, layouts) {
  const elementType = type.range.toString();
  const element = elementType === "string" ? undefined : layouts.shape(type, field);
  if (element?.is === "scalar" || element?.is === "struct") return { element, elementType };
  throw new Mistake(type, "a table's list cannot hold strings, enums or slices; wrap each in a @struct class");
}

/**
 * @param {string} suffix
 * @param {Half} half
 */
function packers(suffix, { fixed, lists }) {
  const conversions = [...fixed.fields.map(convertField), ...lists.map(convertList)];
  const [pack, unpack] = [0, 1].map((way) => conversions.map((both) => both[way]).join(" "));
  return `__pack${suffix}(): void { const at = ModhostPacking.room(${fixed.size}); ${pack} }
    __unpack${suffix}(): void { const at = ModhostPacking.take(${fixed.size}); ${unpack} }`;
}

/**
 * Returns the statements that pack and unpack a field.
 * @param {Field} field
 */
function convertField({ node, offset, shape }) {
  const [type, field, at] = [node.type?.range.toString(), `this.${node.name.text}`, `at + ${offset}`];
  const slice = `changetype<${type}>(ModhostGlue.slice(${at}, ${shape.is === "array" && shape.count}))`;
  const [pack, value] = {
    scalar: [`__store<${type}>(${at}, ${field})`, `__load<${type}>(${at})`],
    enum: [`__store<u8>(${at}, ModhostGlue.enumByte(${field}))`, `<${type}>__load<u8>(${at})`],
    text: [`ModhostGlue.writeText(${at}, ${shape.size}, ${field})`, `ModhostGlue.readText(${at}, ${shape.size})`],
    struct: [`${field}.__copyTo(${at})`, `changetype<${type}>(${at})`],
    array: [`${slice}.copyFrom(${field})`, slice],
  }[shape.is];
  return [`${pack};`, `${field} = ${value};`];
}

/** @param {List} list */
function convertList({ node, elementType }) {
  const kind = elementType ? `List<${elementType}>` : "String";
  return [
    `ModhostPacking.put${kind}(this.${node.name.text});`,
    `this.${node.name.text} = ModhostPacking.take${kind}();`,
  ];
}

/**
 * @param {Half} half
 * @returns {Generator<string>}
 */
function* describe({ fixed, lists }) {
  yield* flatten(fixed, [], 0);
  yield* details(fixed, []);
  for (const { name, former, offset, element } of lists) {
    yield call("list", name, offset, element?.size ?? 0);
    if (former) yield call("rename", former, name);
    if (!element) continue;
    yield* flatten(element, element.is === "struct" ? [] : ["Value"], 0);
    yield* details(element, [name], [former ?? name]);
  }
}
