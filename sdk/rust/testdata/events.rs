//! Sends events that its handlers change and cancel, and settles a race in a serial system.

use modhost::*;

event! {
    struct Trade: Cancellable { price: u32 }
    struct Risky: Cancellable;
    struct Bell { number: u32 }
}

component! {
    struct Tax { amount: u32 }
    struct Wants { item: Entity }
}

modhost::main!(|m| {
    m.system("setup", setup).startup();
    m.handler("tax", tax);
    m.handler("outcome", |_: &Tick, trades: Outcomes<Trade>| {
        trades
            .into_iter()
            .for_each(|trade| log!("outcome {} {}", trade.event.price, trade.cancelled));
    });
    m.handler("receipt", |_: &Tick, trades: OwnOutcomes<Trade>| {
        log!("receipts {}", trades.values().len())
    })
    .after("outcome");
    m.handler("bell", |t: &Tick, bells: Events<Bell>| {
        for (entity, bell) in bells.entities().iter().zip(bells) {
            log!("{} bell {} for {entity}", t.number, bell.number);
        }
    });
    m.system("grab", grab).serial().every(2);
    m.system("dare", |t: &Tick| t.send(Entity::NOBODY, Risky))
        .every(4);
    m.handler("guard", |_: &Tick, _: Events<Risky>| {
        panic!("the guard is asleep")
    })
    .fail_closed();
    m.handler("dared", |_: &Tick, risks: Outcomes<Risky>| {
        risks
            .into_iter()
            .for_each(|risk| log!("risk cancelled {}", risk.cancelled));
    });
});

fn setup(t: &Tick) {
    let (taxed, free, item) = (
        t.spawn(Bundle::EMPTY),
        t.spawn(Bundle::EMPTY),
        t.spawn(Bundle::EMPTY),
    );
    t.put(taxed, Tax { amount: 5 });
    t.put(taxed, Wants { item });
    t.put(free, Wants { item });
    t.send(taxed, Trade { price: 10 });
    t.send(free, Trade { price: 20 });
    t.send(taxed, Trade { price: 100 });
    t.send_after(2, Entity::NOBODY, Bell { number: 7 });
}

fn tax(_: &Tick, trades: Events<Trade>, q: Query<&Tax>) {
    for (mut trade, tax) in trades.into_iter().zip(q) {
        trade.price += tax.amount;
        if trade.price > 50 {
            trade.cancel();
        }
    }
}

fn grab(t: &Tick, q: Query<(Entity, &Wants)>) {
    for (entity, wants) in q {
        log!("grabbed {}", t.exists(wants.item));
        t.despawn(wants.item);
        t.remove::<Wants>(entity);
    }
}
