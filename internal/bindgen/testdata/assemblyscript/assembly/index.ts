import { Bundle, Events, handler, ReadResource, system, Tick, WriteTable } from "modhost";
import * as coreTypes from "./deps/core";
import * as evilcoreTypes from "./deps/evil_core";
import * as typeTypes from "./deps/type";

const empty = new Bundle();

system("use", use).startup();
handler("refuse", (offers: Events<coreTypes.Offer>): void => offers.cancel(0));

function use(t: Tick, tuning: ReadResource<coreTypes.Tuning>): void {
  const bag = new typeTypes.Bag();
  bag.slots[1].count = 5;
  bag.home.y += f32(bag.was);
  bag.type = tuning.value.step;
  const chest = t.readAsset<coreTypes.Loot>(bag.loot);
  if (chest) bag.self = chest.gold;
  const e = t.spawn(empty);
  t.add<typeTypes.Bag>(e, bag);
  t.addDefault<evilcoreTypes.Marker>(e);
  if (t.number === 99) t.show<typeTypes.Bag>(e, e, bag);
  t.send<coreTypes.Offer>(e, { price: 1 });
}

system("open", (shops: WriteTable<coreTypes.Shops>): void => {
  shops.put({ street: 3, town__: "Bath", town: "Ely", stock: [{ count: 2 }] });
});
