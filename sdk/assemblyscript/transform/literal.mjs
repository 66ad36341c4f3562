/**
 * Spells a string or a number as code, in ASCII: JSON leaves U+2028 raw, and asc takes that for the end of a line.
 * @param {unknown} value
 */
export const literal = (value) =>
  JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
