#![deny(warnings)]

mod deps;

use deps::{core, evil_core, type_};
use modhost::*;

modhost::main!(|m| {
    core::declare(m);
    evil_core::declare(m);
    type_::declare(m);
    m.system("use", |t: &Tick, tuning: &core::Tuning| {
        let mut bag = type_::Bag::default();
        bag.slots[1].count = 5;
        bag.home.y += bag.grid[1][0];
        bag.type_ = tuning.step;
        bag.self_ = t.read_asset(bag.loot).unwrap().gold;
        let e = t.spawn(Bundle::EMPTY);
        t.add(e, bag);
        t.add(e, evil_core::Marker);
        if t.number == 99 {
            t.show(e, e, bag);
        }
        t.send(e, core::Offer { price: 1 });
    })
    .startup();
    m.system("open", |_: &Tick, shops: TableMut<core::Shops>| {
        let mut shop = core::ShopsRow { town: "Ely".into(), ..Default::default() };
        shop.stock.push(core::ShopsStockElement { count: 2, ..Default::default() });
        shops.put(core::ShopsKey { street: 3, town: "Bath".into() }, shop);
    });
    m.handler("refuse", |_: &Tick, offers: Events<core::Offer>| {
        offers.into_iter().for_each(|mut offer| offer.cancel())
    });
});
