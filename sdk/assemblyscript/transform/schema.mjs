// Writes the statement that declares a class to the host.
/** @import { ClassDeclaration } from "assemblyscript" */
/** @import { Shape, Struct } from "./layout.mjs" */
import { fieldKinds, roleNumbers } from "./abi_gen.mjs";
import { decorator, stringArgument, stringArguments } from "./decorators.mjs";
import { hostName } from "./layout.mjs";
import { literal } from "./literal.mjs";
import { handlingOf } from "./wire.mjs";

/** @type {(method: string, ...values: unknown[]) => string} */
export const call = (method, ...values) => `schema.${method}(${values.map(literal).join(", ")});`;

/**
 * @param {ClassDeclaration} node
 * @param {string} role
 * @param {Struct} struct
 */
export function declaration(node, role, struct) {
  const flags = ["readOnly", "cancellable"].map((flag) => Boolean(decorator(node, flag)));
  const former = stringArgument(node, "renamedFrom");
  const folder = decorator(node, "assetKind")?.args?.length && stringArgument(node, "assetKind");
  const handling = Object.values(handlingOf(node));
  const value = `new ${node.name.text}()`;
  return [
    `{ const schema = ModhostGlue.declareType(${value}, ${literal(hostName(node))},`,
    `${roleNumbers.get(role)}, ${flags.join(", ")});`,
    ...flatten(struct, [], 0),
    "schema.finish();",
    former ? call("rename", former, "") : "",
    folder ? call("folder", folder) : "",
    handling.some(Boolean) ? call("handling", ...handling) : "",
    ...stringArguments(node, "discard").map((field) => call("discard", field)),
    ...details(struct, []),
    "}",
  ].join("\n");
}

/**
 * Lists the fields as the ABI names them: "home.x", "slots.2.item".
 * @param {Shape} shape
 * @param {(string | number)[]} path
 * @param {number} offset
 * @param {number} count
 * @returns {Generator<string>}
 */
export function* flatten(shape, path, offset, count = 1) {
  if (shape.is === "struct") {
    for (const field of shape.fields) yield* flatten(field.shape, [...path, field.name], offset + field.offset);
  } else if (shape.is !== "array") {
    const elements = shape.is === "text" ? shape.size : count;
    yield call("field", path.join("."), offset, elements, fieldKinds.get(shape.kind), shape.assetKind ?? "");
  } else if (shape.element.is === "struct") {
    for (let i = 0; i < shape.count; i++) yield* flatten(shape.element, [...path, i], offset + i * shape.element.size);
  } else {
    yield* flatten(shape.element, path, offset, shape.count);
  }
}

/**
 * Lists the renames, and how fields travel. A nested field's precision comes first, and so holds.
 * @param {Shape} shape
 * @param {(string | number)[]} path
 * @param {(string | number)[]} formerPath
 * @returns {Generator<string>}
 */
export function* details(shape, path, formerPath = path) {
  if (shape.is === "array" && shape.element.is === "struct") {
    for (let i = 0; i < shape.count; i++) yield* details(shape.element, [...path, i], [...formerPath, i]);
  }
  if (shape.is !== "struct") return;
  for (const field of shape.fields) {
    const now = [...path, field.name];
    const before = [...formerPath, field.former ?? field.name];
    if (field.former) yield call("rename", before.join("."), now.join("."));
    yield* details(field.shape, now, before);
    if (field.wire) yield call("wire", now.join("."), field.wire.precision, field.wire.secrecy);
  }
}
