// Decides which of the host's types a mod declares, and checks that all are laid out as the ABI says.
/** @import { ClassDeclaration, Source } from "assemblyscript" */
/** @import { Struct } from "./layout.mjs" */
import { answerTypes, layouts } from "./abi_gen.mjs";
import { Mistake } from "./compiler.mjs";

/** @param {ClassDeclaration} node */
const isGenerated = (node) => node.range.source.internalPath === "~lib/modhost/abi_gen";

/**
 * Returns a test for a built-in type that the mod cannot be using: its files never have
 * the name, and no look-up or other type of the host's hands it a value of that type.
 * @param {Source[]} sources
 */
export function unusedBuiltins(sources) {
  const own = sources.filter((source) => !source.internalPath.startsWith("~lib/modhost/"));
  const words = new Set([...answerTypes, ...own.flatMap((source) => source.text.match(/\b[A-Z]\w*/g) ?? [])]);
  return (/** @type {ClassDeclaration} */ node) => isGenerated(node) && !words.has(node.name.text);
}

/**
 * @param {ClassDeclaration} node
 * @param {Struct} struct
 */
export function checkLayout(node, struct) {
  const found = [...struct.fields.map((field) => field.offset), struct.size].join(" ");
  if (isGenerated(node) && found !== layouts.get(node.name.text)) {
    throw new Mistake(node.name, `${node.name.text} is laid out as ${found}, which is not the ABI's layout`);
  }
}
