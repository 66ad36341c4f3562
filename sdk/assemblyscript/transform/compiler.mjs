import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";

// An import of "assemblyscript" would miss a global install, so this starts from the running asc.
const asc = pathToFileURL(realpathSync(process.argv[1]));

/** @type {typeof import("assemblyscript")} */
export const compiler = await import(new URL("../dist/assemblyscript.js", asc).href);

/** A mistake in the mod's source, which asc shows as one of its own errors. */
export class Mistake extends Error {
  /**
   * @param {import("assemblyscript").Node} node
   * @param {string} message
   */
  constructor(node, message) {
    super(message);
    this.range = node.range;
  }
}
