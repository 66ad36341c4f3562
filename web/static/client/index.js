// A client of the modhost protocol, for browsers and Node. Start with Client; docs/browser.md is the manual.
export { Client, Goodbye, newSecret } from "./client.js";
export { Entity } from "./entity.js";
export { Mirror } from "./mirror.js";
export { Terrain } from "./terrain.js";
export { assetHash, Type } from "./types.js";
