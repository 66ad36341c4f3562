/** @import { DeclarationStatement, DecoratorNode } from "assemblyscript" */
import { compiler, Mistake } from "./compiler.mjs";

/** @param {DecoratorNode} decorator */
const nameOf = (decorator) => decorator.name.range.toString().replace("@", "");

/**
 * @param {DeclarationStatement} node
 * @param {string} name
 */
export const decorator = (node, name) => node.decorators?.find((d) => nameOf(d) === name);

/**
 * Returns the argument of a decorator, if the node has it.
 * @param {DeclarationStatement} node
 * @param {string} name
 */
export function stringArgument(node, name) {
  const found = decorator(node, name);
  if (!found) return undefined;
  if (found.args?.length === 1 && found.args[0] instanceof compiler.StringLiteralExpression) {
    return found.args[0].value;
  }
  throw new Mistake(found, `@${name} takes one string in quotes`);
}

/**
 * Returns the arguments of each use of a decorator.
 * @param {DeclarationStatement} node
 * @param {string} name
 */
export function stringArguments(node, name) {
  return (node.decorators ?? [])
    .filter((d) => nameOf(d) === name)
    .flatMap((found) => {
      const strings = found.args?.filter((argument) => argument instanceof compiler.StringLiteralExpression) ?? [];
      if (strings.length === 0 || strings.length !== found.args?.length)
        throw new Mistake(found, `@${name} takes strings in quotes`);
      return strings.map((argument) => argument.value);
    });
}

/**
 * Returns the argument of a decorator that the field must have.
 * @param {DeclarationStatement} field
 * @param {string} name
 */
export function countArgument(field, name) {
  const found = decorator(field, name);
  if (!found) {
    throw new Mistake(field.name, `${field.name.text} needs a fixed size; write @${name}(16) before it`);
  }
  const count = Number(found.args?.[0]?.range.toString());
  if (Number.isInteger(count) && count >= 1 && count <= 65536) return count;
  throw new Mistake(found, `@${name} takes a number from 1 to 65536, written out`);
}

/**
 * Refuses a misspelt decorator, which asc would ignore.
 * @param {DeclarationStatement} node
 * @param {string[]} allowed
 */
export function allowOnly(node, allowed) {
  const stranger = node.decorators?.find((d) => !allowed.includes(nameOf(d)));
  if (stranger) {
    const choices = allowed.map((name) => `@${name}`).join(", ");
    throw new Mistake(stranger, `@${nameOf(stranger)} does not apply to ${node.name.text}, which takes ${choices}`);
  }
}
