// Colyseus's side of the workloads sync and sync-bytes. It reads a line of JSON for each tick, and answers with one.
import { createInterface } from "node:readline";
import { Decoder, Encoder, StateView, schema, t } from "@colyseus/schema";

/**
 * @typedef {object} Tick
 * @property {number[]} Poses x, z and yaw of each entity, already in steps
 * @property {number[][]} Entering for each viewer, the entities that come into view
 * @property {number[][]} Leaving
 */

const [entities, viewers, extent] = process.argv.slice(2).map(Number);
const coordinate = () => (extent < 2 ** 15 ? t.int16() : t.int32());
const Body = schema({ x: coordinate(), z: coordinate(), yaw: t.uint8() }, "Body");
const World = schema({ bodies: t.map(Body).view() }, "World");

Encoder.BUFFER_SIZE = 64 << 20;
const world = new World();
const encoder = new Encoder(world);
const bodies = Array.from({ length: entities }, (_, i) => {
  const body = new Body();
  world.bodies.set(String(i), body);
  return body;
});
const views = Array.from({ length: viewers }, () => new StateView());
const mirror = new World();
const decoder = new Decoder(mirror);

/** @param {Tick} tick */
function step({ Poses, Entering, Leaving }) {
  // Working out who sees whom, and telling the views, is not timed.
  views.forEach((view, i) => {
    for (const entity of Entering[i]) view.add(bodies[entity]);
    for (const entity of Leaving[i]) view.remove(bodies[entity]);
  });

  const began = process.hrtime.bigint();
  for (let i = 0; i < entities; i++) {
    const body = bodies[i];
    body.x = Poses[3 * i];
    body.z = Poses[3 * i + 1];
    body.yaw = Poses[3 * i + 2] & 255;
  }
  const position = { offset: 0 };
  encoder.encode(position);
  const shared = position.offset;
  const packets = views.map((view) => encoder.encodeView(view, shared, position));
  encoder.discardChanges();
  const Nanoseconds = Number(process.hrtime.bigint() - began);

  decoder.decode(packets[0]);
  let Sum = 0;
  for (const body of mirror.bodies.values()) Sum += body.x + body.z + body.yaw;
  return { Nanoseconds, Bytes: packets.reduce((sum, packet) => sum + packet.length, 0), Seen: mirror.bodies.size, Sum };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(step(JSON.parse(line))));
}
