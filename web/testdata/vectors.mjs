// Checks the JavaScript client against the vectors in a file, which vectors_test.go describes and writes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client, Goodbye, Mirror } from "../static/client/index.js";

const { Probes, Steps, Mutants, Messages } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const bytes = (base64) => Uint8Array.from(Buffer.from(base64, "base64"));
const float = new DataView(new ArrayBuffer(8));

function spellItem(kind, item) {
  if (!kind.startsWith("float")) return String(kind === "bool" ? Number(item) : item);
  float.setFloat64(0, item);
  return Number.isNaN(item) ? "NaN" : float.getBigUint64(0).toString(16);
}

function parseItem(kind, word) {
  if (kind === "asset" || kind === "text") return word === "null" ? null : word;
  if (!kind.startsWith("float")) return kind.endsWith("64") ? BigInt(word) : Number(word);
  float.setBigUint64(0, BigInt(`0x${word}`));
  return float.getFloat64(0);
}

function spell(type, value) {
  const fields = type.fields.map(({ Name, Kind }) => `${Name}=${[value[Name]].flat().map((item) => spellItem(Kind, item))}`);
  return [type.name, ...fields].join(" ");
}

function describe(m) {
  const lines = [
    `self ${m.welcome?.ClientId ?? 0}, tick ${m.tick}, acknowledged ${m.acknowledged}, radius ${m.viewRadius}, ${m.texts.size} texts`,
  ];
  for (const entity of [m.resources, ...m.entities.values()].sort((a, b) => a.id - b.id)) {
    for (const [type, value] of entity.components()) lines.push(`${entity.id} ${spell(type, value)}`);
  }
  for (const [i, { X, Y, Z }] of Probes.entries()) {
    const at = m.terrain.at(X, Y, Z);
    if (!at?.block && !at?.fluid) continue;
    lines.push(`probe ${i}: ${at.block?.Id ?? null} ${at.filler} ${at.rotation} ${at.fluid?.Id ?? null} ${at.level}`);
    if (i === 0) lines.push(`light {${at.localLight} ${at.globalLight}}`);
  }
  return lines;
}

let heard = [];
const hear = (what) => (entity) => heard.push(`${what} ${entity?.id ?? 0}`);
const mirror = new Mirror({
  spawned: hear("spawned"),
  changed: hear("changed"),
  removed: hear("removed"),
  effect: (entity, effect, news) => hear(`${news} ${effect.Effect}`)(entity),
  event: (target, type, value) => hear(`event ${spell(type, value)}`)(target),
});
for (const [i, step] of Steps.slice(0, -1).entries()) {
  heard = [];
  await mirror.apply(bytes(step.Frame));
  assert.deepEqual({ i, heard, mirror: describe(mirror) }, { i, heard: step.Heard ?? [], mirror: step.Mirror });
}

for (const { Name, Fields, Frame } of Messages) {
  const entries = mirror.types
    .find((type) => type.name === Name)
    .fields.map(({ Name, Kind }) => {
      const items = Fields[Name].map((word) => parseItem(Kind, word));
      return [Name, items.length > 1 ? items : items[0]];
    });
  assert.deepEqual(mirror.message(Name, Object.fromEntries(entries)).frame, bytes(Frame));
}
for (const bad of [
  { U8: 256 },
  { I8: 0.5 },
  { U64: -1n },
  { F32: 1e39 },
  { Fine: 1e20 },
  { Coarse: NaN },
  { Words: "é".repeat(17) },
  { List: [1, 2, 3, 4] },
  { Typo: 1 },
]) {
  assert.throws(() => mirror.message("Sample", bad), new RegExp(Object.keys(bad)[0]));
}
assert.throws(() => mirror.message("Position"), /it takes .*Sample/);

// The clients mend text that is not UTF-8 in their own ways.
const withoutText = (lines) => lines.map((line) => line.replace(/(Words|Text|Name|Locale|GameMode)=.*?(?= (List|Locale)=|$)/gs, ""));
const isTerrain = ([id]) => id >= 131 && id <= 143;
const frames = Steps.map((step) => bytes(step.Frame));
for (const [i, { After = 0, Frame, Refused, Mirror: expected }] of Mutants.entries()) {
  const m = new Mirror();
  for (const frame of frames.slice(0, After)) if (!isTerrain(frame)) await m.apply(frame);
  const error = await m.apply(bytes(Frame)).catch((error) => error);
  assert.equal(!!error, !!Refused, `mutant ${i}, of packet ${bytes(Frame)[0]}: ${error?.stack}`);
  if (expected) assert.deepEqual({ i, mirror: withoutText(describe(m)) }, { i, mirror: withoutText(expected) });
}

// All frames come at once and the socket closes, while the compressed ones are still being inflated.
class Burst {
  constructor() {
    setTimeout(() => {
      for (const frame of frames) this.onmessage({ data: frame.buffer });
      this.onclose();
    });
  }
  close() {}
}
const client = new Client("ws://127.0.0.1", { name: "Ann", secret: "", WebSocket: Burst });
assert.equal(await client.joined, client);
assert.deepEqual(await client.closed, new Goodbye("that is all"));
assert.deepEqual(describe(client), Steps.at(-2).Mirror);

console.log(`${Steps.length} frames, ${Mutants.length} mutants and ${Messages.length} messages agree`);
