// The main paths between a mod and the host. Each workload's systems act only on entities that have its marker.
// Those of spawn have none, as it would be a third component to spawn.
import {
  assetOf,
  Bundle,
  Checks,
  condition,
  Entity,
  Events,
  handler,
  Lookup,
  NoParameters,
  Position,
  Read,
  ReadResource,
  Slice,
  system,
  Tick,
  Velocity,
  WriteResource,
} from "modhost";

@component
@named("host/Push")
class Push {
  x: f32 = 0;
  y: f32 = 0;
  z: f32 = 0;
}

@component
@named("host/Tally")
class Tally {
  value: f32 = 0;
}

@component
@named("host/Target")
class Target {
  entity: Entity = 0;
}

@resource
@named("host/Total")
class Total {
  x: f64 = 0;
}

@resource
@named("host/Wave")
class Wave {
  size: u32 = 0;
}

@event
class Ping {
  amount: f32 = 0;
}

@component
class ForChurn {}
@component
class ForLookup {}
@component
class ForSerial {}
@component
class ForEvents {}
@component
class ForApply {}
@component
class ForConditions {}

const body = new Bundle().with<Position>({ x: 1, y: 2, z: 3 }).with<Velocity>({ x: 4, y: 5, z: 6 });
// It exists in one workload only, so it cannot be required.
const dazed = assetOf("Daze");

system("add", add).with<ForChurn>().without<Push>();
system("remove", remove).with<ForChurn>().with<Push>();
system("spawn", spawn);
system("despawn", despawn).with<Velocity>().without<ForChurn>().without<ForLookup>();
system("aim", aim).with<ForLookup>();
system("send", send).with<ForEvents>();
handler("hear", hear);
system("daze", daze).with<ForApply>().every(2);
condition("Untallied", untallied).with<ForConditions>();
system("give", give).with<ForSerial>().serial();

function add(t: Tick): void {
  for (let i = 0; i < t.rows; i++) t.add<Push>(t.entities[i], { x: 1, y: 2, z: 3 });
}

function remove(t: Tick): void {
  for (let i = 0; i < t.rows; i++) t.remove<Push>(t.entities[i]);
}

function spawn(t: Tick, wave: ReadResource<Wave>): void {
  if (t.number % 2 === 1) {
    for (let i: u32 = 0; i < wave.value.size; i++) t.spawn(body);
  }
}

function despawn(t: Tick): void {
  for (let i = 0; i < t.rows; i++) t.despawn(t.entities[i]);
}

function aim(targets: Read<Target>, positions: Lookup<Position>, total: WriteResource<Total>): void {
  const keys = Slice.scratch<Entity>(targets.length);
  for (let i = 0; i < keys.length; i++) keys[i] = targets[i].entity;
  const found = positions.getEach(keys);
  for (let i = 0; i < found.length; i++) total.value.x += found[i].x;
}

function send(t: Tick): void {
  for (let i = 0; i < t.rows; i++) t.send<Ping>(t.entities[i], { amount: 2 });
}

function hear(pings: Events<Ping>, tallies: Read<Tally>, total: WriteResource<Total>): void {
  for (let i = 0; i < pings.length; i++) total.value.x += pings[i].amount * tallies[i].value;
}

function daze(t: Tick): void {
  for (let i = 0; i < t.rows; i++) t.applyEffect({ target: t.entities[i], effect: dazed });
}

function untallied(checks: Checks<NoParameters>, tallies: Read<Tally>): void {
  for (let i = 0; i < checks.length; i++) checks.answer(i, tallies[i].value === 0);
}

function give(t: Tick, targets: Read<Target>, tallies: Lookup<Tally>): void {
  for (let i = 0; i < targets.length; i++) {
    const tally = tallies.get(targets[i].entity);
    if (tally) t.put<Tally>(targets[i].entity, { value: tally.value + 1 });
  }
}
