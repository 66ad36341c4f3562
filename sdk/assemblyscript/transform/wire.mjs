// Reads the decorators that say who receives a class, and how its fields travel.
/** @import { ClassDeclaration, FieldDeclaration } from "assemblyscript" */
/** @import { Shape } from "./layout.mjs" */
import { audiences, secrecies } from "./abi_gen.mjs";
import { Mistake } from "./compiler.mjs";
import { decorator } from "./decorators.mjs";

/**
 * The decorators that each role takes for this.
 * @type {Record<string, string[] | undefined>}
 */
export const handlingOptions = {
  component: ["toViewers", "toOwner", "unsaved"],
  event: ["toViewers", "toOwner", "fromClients"],
  resource: ["toViewers", "unsaved"],
  settings: ["toViewers"],
};

export const wireOptions = ["precision", "ownerOnly", "serverOnly"];

/**
 * Returns the key of whichever of the decorators the node has.
 * @param {ClassDeclaration | FieldDeclaration} node
 * @param {Record<string, string>} choices
 */
function oneOf(node, choices) {
  const [first, second] = Object.keys(choices).filter((key) => decorator(node, choices[key]));
  if (second)
    throw new Mistake(node.name, `${node.name.text} takes @${choices[first]} or @${choices[second]}, not both`);
  return first;
}

/** @param {ClassDeclaration} node */
export function handlingOf(node) {
  return {
    audience: audiences.get(oneOf(node, { Viewers: "toViewers", Owner: "toOwner" })) ?? 0,
    fromClients: Boolean(decorator(node, "fromClients")),
    unsaved: Boolean(decorator(node, "unsaved")),
  };
}

/**
 * @param {FieldDeclaration} field
 * @param {Shape} shape
 */
export function wireOf(field, shape) {
  const secrecy = secrecies.get(oneOf(field, { Owner: "ownerOnly", Server: "serverOnly" })) ?? 0;
  const rounded = decorator(field, "precision");
  if (!rounded) return secrecy ? { precision: 0, secrecy } : undefined;
  const precision = Number(rounded.args?.[0]?.range.toString());
  if (!(precision >= 1e-9 && precision <= 1e9))
    throw new Mistake(rounded, "@precision takes a number from 1e-9 to 1e9, written out");
  if (!anyFloat(shape)) throw new Mistake(rounded, `${field.name.text} has a precision, but holds no float`);
  return { precision, secrecy };
}

/**
 * @param {Shape} shape
 * @returns {boolean}
 */
function anyFloat(shape) {
  if (shape.is === "struct") return shape.fields.some((field) => anyFloat(field.shape));
  return shape.is === "array" ? anyFloat(shape.element) : shape.kind.startsWith("Float");
}
