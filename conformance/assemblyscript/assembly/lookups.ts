// The parts lookups, spatial and assets.
import {
  addScaled,
  assetNamed,
  assetOf,
  EffectID,
  Entity,
  Found,
  groupNamed,
  has,
  Lists,
  Lookup,
  Position,
  Read,
  Ref,
  Slice,
  Spatial,
  system,
  Tick,
  tagNamed,
  Velocity,
  vec3,
  Write,
  WriteResource,
} from "modhost";
import { edible, fold, Sum } from "./common";

@component
class Peer {
  number: u32 = 0;
  next: Entity = 0;
}

@component
class Listed {}

@resource
class Peers {
  select: u64 = 0;
  count: u64 = 0;
  get: u64 = 0;
  matches: u64 = 0;
  one: u64 = 0;
}

const listed = has<Listed>();
const isPeer = has<Peer>();

function foldPeer(start: u64, peer: Peer | null): u64 {
  const sum = fold(start).flag(peer !== null);
  if (peer) sum.add(peer.number).add(peer.next);
  return sum.value;
}

system("survey", survey);

function survey(t: Tick, peers: Lookup<Peer>, resource: WriteResource<Peers>): void {
  const into = resource.value;
  const keys = t.select(listed);
  into.select = fold(into.select).list<Entity>(keys).value;
  into.count = fold(into.count).add(t.count(isPeer)).value;
  into.matches = fold(into.matches).flags(t.matchesEach(keys, isPeer)).value;
  const found = peers.getEach(keys);
  for (let i = 0; i < keys.length; i++) {
    into.get = foldPeer(into.get, found.has(i) ? found[i] : null);
    into.one = foldPeer(into.one, peers.get(keys[i]));
  }
}

@component
class Beacon {}

@resource
class Nearby {
  within: u64 = 0;
  nearest: u64 = 0;
  inBox: u64 = 0;
  many: u64 = 0;
}

const beacons = has<Beacon>();

function foldFound(sum: Sum, list: Slice<Found>): Sum {
  sum.add(list.length);
  for (let i = 0; i < list.length; i++) {
    const at = list[i].position;
    sum.add(list[i].entity).float(at.x).float(at.y).float(at.z).float(list[i].distanceSquared);
  }
  return sum;
}

function foldLists(start: u64, lists: Lists<Found>, keys: i32): u64 {
  const sum = fold(start);
  for (let i = 0; i < keys; i++) foldFound(sum, lists.of(i));
  return sum.value;
}

system("drift", (t: Tick, positions: Write<Position>, velocities: Read<Velocity>): void => {
  addScaled(positions.floats, velocities.floats, t.delta);
});

system("search", (positions: Read<Position>, spatial: Spatial, nearby: WriteResource<Nearby>): void => {
  const into = nearby.value;
  into.within = foldLists(into.within, spatial.withinEach(positions, 2.5, beacons), positions.length);
  into.nearest = foldLists(into.nearest, spatial.nearestEach(positions, 3, 4, beacons), positions.length);
});

system("sweep", (spatial: Spatial, nearby: WriteResource<Nearby>): void => {
  const into = nearby.value;
  const inside = spatial.inBox({ min: vec3(1, -1, -2), max: vec3(5, 3, 4) }, beacons);
  into.inBox = foldFound(fold(into.inBox), inside).value;
  const keys = Slice.scratch<Position>(600);
  into.many = foldLists(into.many, spatial.withinEach(keys, 100, beacons), keys.length);
});

@assetKind("Server/Loot")
class Loot {
  weight: u32 = 1;
  effect: EffectID = 0;
}

@resource
class Shelf {
  best: Ref<Loot> = 0;
  read: u64 = 0;
  tagged: u64 = 0;
  matching: u64 = 0;
  names: u64 = 0;
  hasTag: u64 = 0;
  inGroup: u64 = 0;
}

const sword = assetNamed<Loot>("Sword");
const apple = assetNamed<Loot>("Apple");
const weapon = tagNamed("Type=Weapon");
const friends = groupNamed("Friends");
const wolf = assetOf("Wolf");
const sheep = assetOf("Sheep");
const wanted: Ref<Loot>[] = [sword, apple, 0];

system("browse", (t: Tick, shelf: WriteResource<Shelf>): void => {
  const into = shelf.value;
  into.best = sword;
  for (let i = 0; i < wanted.length; i++) {
    const loot = t.readAsset<Loot>(wanted[i]);
    const sum = fold(into.read).flag(loot !== null);
    if (loot) sum.add(loot.weight).add(loot.effect);
    into.read = sum.value;
  }
  const keys = t.assetsWithTag(0, "Loot");
  into.tagged = fold(into.tagged).list<u64>(keys).value;
  into.matching = fold(into.matching).list<u64>(t.assetsMatching(edible, "Loot")).value;
  const names = t.assetNameEach(keys);
  for (let i = 0; i < keys.length; i++) into.names = fold(into.names).list<u8>(names.of(i)).value;
  into.hasTag = fold(into.hasTag).flags(t.assetHasTagEach(keys, weapon, "Loot")).value;
  into.inGroup = fold(into.inGroup)
    .flag(t.inGroup(wolf, friends, wolf, false))
    .flag(t.inGroup(wolf, friends, sheep, false))
    .flag(t.inGroup(wolf, friends, sheep, true)).value;
});
