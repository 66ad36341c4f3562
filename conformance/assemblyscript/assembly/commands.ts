// The parts entities, events, flood and serial.
import {
  Bundle,
  Entity,
  Events,
  handler,
  has,
  NOBODY,
  Observed,
  Outcomes,
  OwnOutcomes,
  observer,
  prefabNamed,
  Read,
  Removal,
  system,
  Tick,
  Velocity,
  Write,
  WriteResource,
} from "modhost";
import { fold, Sum } from "./common";

@component
class Link {
  value: u32 = 7;
  other: Entity = NOBODY;
}

@component
class Fresh {}

@resource
class Lives {
  first: Entity = NOBODY;
  second: Entity = NOBODY;
  observed: u64 = 0;
  gone: u64 = 0;
}

const linked = new Bundle().with<Link>({ value: 1 }).with<Velocity>({ x: 1, y: 2, z: 3 });
const crate = prefabNamed("Crate");

system("spawner", (t: Tick, resource: WriteResource<Lives>): void => {
  const lives = resource.value;
  if (t.number === 1) {
    lives.first = t.spawn(linked);
    lives.second = t.load(linked);
    t.put<Link>(lives.first, { value: 2, other: lives.second });
    return;
  }
  if (t.number === 2) {
    const c = t.spawn();
    t.addDefault<Link>(c);
    t.add<Link>(c, { value: 9, other: c });
    t.add<Link>(t.spawnPrefab(crate), { value: 3, other: c });
  } else if (t.number === 3) {
    t.clone(lives.first);
    t.loadClone(lives.second);
    t.add<Fresh>(lives.first, {});
  } else if (t.number === 4) {
    t.remove<Link>(lives.first);
    t.unload(lives.second);
  } else if (t.number === 5) {
    t.despawn(lives.first);
  }
  const sum = fold(lives.gone).flag(t.exists(lives.first));
  foldRemoval(sum, t.whyGone(lives.first));
  foldRemoval(sum, t.whyGone(lives.second));
  lives.gone = sum.value;
});

function foldRemoval(sum: Sum, removal: Removal | null): void {
  sum.flag(removal !== null);
  if (removal) sum.add(removal.tick).add(removal.reason).text(removal.by);
}

observer("watch", (t: Tick, links: Observed<Link>, lives: WriteResource<Lives>): void => {
  const sum = fold(lives.value.observed);
  for (let i = 0; i < t.rows; i++) sum.add(t.entities[i]).add(links.reason(i)).add(links[i].value).add(links[i].other);
  lives.value.observed = sum.value;
});

@component
class Tax {
  amount: u32 = 0;
}

@event
@cancellable
class Offer {
  price: u32 = 0;
}

@resource
class Offers {
  all: u64 = 0;
  own: u64 = 0;
}

system("offer", (t: Tick, _taxes: Read<Tax>): void => {
  for (let i = 0; i < t.rows; i++) {
    t.send<Offer>(t.entities[i], { price: u32(t.number) });
    if (t.number === 2) t.sendAfter<Offer>(3, t.entities[i], { price: 100 });
  }
});

handler("tax", tax);

function tax(offers: Events<Offer>, taxes: Read<Tax>): void {
  for (let i = 0; i < offers.length; i++) {
    offers[i].price += taxes[i].amount;
    if (offers[i].price % 3 === 0) offers.cancel(i);
  }
}

handler("outcomes", (t: Tick, offers: Outcomes<Offer>, into: WriteResource<Offers>): void => {
  const sum = fold(into.value.all);
  for (let i = 0; i < t.rows; i++) sum.add(t.entities[i]).add(offers[i].price).flag(offers.cancelled(i));
  into.value.all = sum.value;
});

handler("own", (t: Tick, offers: OwnOutcomes<Offer>, into: WriteResource<Offers>): void => {
  const sum = fold(into.value.own);
  for (let i = 0; i < t.rows; i++) sum.add(t.entities[i]).add(offers[i].price).flag(offers.cancelled(i));
  into.value.own = sum.value;
});

@event
class Drop {
  number: u32 = 0;
}

@resource
class Flood {
  drops: u64 = 0;
}

system("pour", (t: Tick): void => {
  if (t.number !== 2) return;
  for (let number: u32 = 0; number < 5000; number++) t.send<Drop>(NOBODY, { number });
});

handler("drain", (drops: Events<Drop>, flood: WriteResource<Flood>): void => {
  for (let i = 0; i < drops.length; i++) flood.value.drops = fold(flood.value.drops).add(drops[i].number).value;
});

@component
class Claim {
  prize: Entity = NOBODY;
  visits: u32 = 0;
  taken: bool = false;
}

@component
class Token {}

const unclaimed = has<Token>();

system("claim", (t: Tick, claims: Write<Claim>): void => {
  const claim = claims[0];
  claim.visits++;
  if (!t.matches(claim.prize, unclaimed)) return;
  t.remove<Token>(claim.prize);
  claim.taken = !t.matches(claim.prize, unclaimed);
  t.stop();
}).serial();
