// The parts handling, clients and terrain.
import {
  assetOf,
  BlockPos,
  Item as HeldItem,
  Nameplate,
  NOBODY,
  OwnedBy,
  PlayerID,
  PlayerInfo,
  PlayerName,
  Read,
  Slice,
  system,
  Tick,
  Vec3,
  Write,
  WriteResource,
} from "modhost";
import { fold } from "./common";

@struct
class Post {
  number: u8 = 0;
  @precision(0.125) lean: f32 = 0;
}

@component
@toViewers
@unsaved
@discard("colour", "pole")
export class Banner {
  @precision(0.25) height: f32 = 0;
  @ownerOnly gold: u32 = 0;
  @serverOnly plan: u32 = 0;
  @precision(0.5) @ownerOnly home!: Vec3;
  @length(2) posts!: Slice<Post>;
}

@component
@toOwner
export class Transform {
  into: u32 = 0;
}

@event
@fromClients
export class Wave {
  times: u32 = 0;
}

@resource
@toViewers
@unsaved
export class Weather {
  rain: u32 = 0;
}

@assetKind("Server/Wares")
export class Item {
  price: u32 = 0;
}

@event
@toOwner
class Whisper {
  number: u32 = 0;
  who: PlayerID = 0;
}

@resource
class Guests {
  read: u64 = 0;
  seen: u64 = 0;
  found: u64 = 0;
}

function foldPlayer(into: u64, info: PlayerInfo | null): u64 {
  const sum = fold(into).flag(info !== null);
  if (info) sum.add(info.player).add(info.entity).text(info.name);
  return sum.value;
}

system("greet", (t: Tick, plates: Write<Nameplate>, owners: Read<OwnedBy>, guests: WriteResource<Guests>): void => {
  const into = guests.value;
  for (let i = 0; i < t.rows; i++) {
    const e = t.entities[i];
    const info = t.readPlayer(owners[i].player);
    into.read = foldPlayer(into.read, info);
    into.seen = fold(into.seen).list(t.seenBy(e)).value;
    if (!info) continue;
    const player = info.entity;
    plates[i].text = info.name;
    if (t.number === 1) {
      t.tell<Whisper>(player, NOBODY, { number: 7, who: info.player });
      t.put<HeldItem>(e, { item: assetOf("Torch"), count: 2 });
      t.tell<Whisper>(player, e, { number: 8 });
    } else if (t.number === 2) {
      t.show<Nameplate>(player, e, { text: "Stranger" });
      t.hide<Nameplate>(player, e);
      t.showTruth<Nameplate>(player, e);
    } else if (t.number === 3) {
      t.showBlock({ player, block: assetOf("Glass"), at: { x: -1, y: 2, z: -3 }, rotation: 4 });
    }
  }
});

system("seek", (t: Tick, guests: WriteResource<Guests>): void => {
  const into = guests.value;
  into.found = foldPlayer(into.found, t.findPlayer("Ann"));
  const found = t.findPlayerEach(Slice.from<PlayerName>([{ name: "Zed" }, { name: "Ann" }]));
  for (let i = 0; i < 2; i++) into.found = foldPlayer(into.found, found.has(i) ? found[i] : null);
  const sum = fold(into.found);
  sum.add(t.wallClock());
  into.found = sum.value;
});

@resource
class Ground {
  surface: u64 = 0;
}

system("sound", (t: Tick, ground: WriteResource<Ground>): void => {
  const sum = fold(ground.value.surface);
  const keys = Slice.from<BlockPos>([{ x: 1, y: 2, z: -3 }, { x: -1 }]);
  for (let i = 0; i < keys.length; i++) {
    const height = t.surfaceAt(keys[i], i32.MIN_VALUE);
    sum.flag(height !== i32.MIN_VALUE);
    if (height !== i32.MIN_VALUE) sum.add(i64(height));
  }
  const heights = t.surfaceAtEach(keys);
  for (let i = 0; i < keys.length; i++) {
    sum.flag(heights.has(i));
    if (heights.has(i)) sum.add(i64(heights[i]));
  }
  ground.value.surface = sum.value;
});
