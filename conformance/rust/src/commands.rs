use crate::fold::{fold, folds};
use modhost::*;

component! {
    struct Link { value: u32 = 7, other: Entity }
    struct Fresh;
    struct Tax { amount: u32 }
}

event! {
    struct Offer: Cancellable { price: u32 }
    struct Drop { number: u32 }
    struct Risk: Cancellable { value: u32 }
}

resource! {
    struct Lives { first: Entity, second: Entity, observed: u64, gone: u64 }
    struct Offers { all: u64, own: u64 }
    struct Flood { drops: u64 }
    struct Risks { seen: u64 }
}

folds! {
    Link { value, other }
}

pub fn entities(m: &mut Mod) {
    let link = |value, other| Link { value, other };
    let bundle = m.bundle((link(1, Entity::NOBODY), Velocity::new(1.0, 2.0, 3.0)));
    let prefab = m.asset("Crate");
    m.declare::<Fresh>();

    m.system("spawner", move |t: &Tick, lives: &mut Lives| {
        let Lives { first, second, .. } = *lives;
        match t.number {
            1 => {
                (lives.first, lives.second) = (t.spawn(bundle), t.load(bundle));
                return t.put(lives.first, link(2, lives.second));
            }
            2 => {
                let c = t.spawn(Bundle::EMPTY);
                t.add_default::<Link>(c);
                t.add(c, link(9, c));
                t.add(t.spawn_prefab(prefab), link(3, c));
            }
            3 => {
                t.spawn_clone(first);
                t.load_clone(second);
                t.add(first, Fresh);
            }
            4 => {
                t.remove::<Link>(first);
                t.unload(second);
            }
            5 => t.despawn(first),
            _ => {}
        }
        fold!(lives.gone, t.exists(first), t.why_gone(first), t.why_gone(second));
    });
    m.observer("watch", |_: &Tick, links: Observed<Link>, lives: &mut Lives| {
        for (e, (link, reason)) in links.entities().iter().zip(links) {
            fold!(lives.observed, e, reason, link);
        }
    });
}

pub fn events(m: &mut Mod) {
    m.system("offer", |t: &Tick, q: Query<(Entity, &Tax)>| {
        for (e, _) in q {
            t.send(e, Offer { price: t.number as u32 });
            if t.number == 2 {
                t.send_after(3, e, Offer { price: 100 });
            }
        }
    });
    m.handler("tax", |_: &Tick, offers: Events<Offer>, q: Query<&Tax>| {
        for (mut offer, tax) in offers.into_iter().zip(q) {
            offer.price += tax.amount;
            if offer.price.is_multiple_of(3) {
                offer.cancel();
            }
        }
    });
    m.handler("outcomes", |_: &Tick, all: Outcomes<Offer>, into: &mut Offers| {
        for (e, outcome) in all.entities().iter().zip(all) {
            fold!(into.all, e, outcome.event.price, outcome.cancelled);
        }
    });
    m.handler("own", |_: &Tick, own: OwnOutcomes<Offer>, into: &mut Offers| {
        for (e, outcome) in own.entities().iter().zip(own) {
            fold!(into.own, e, outcome.event.price, outcome.cancelled);
        }
    });
}

pub fn flood(m: &mut Mod) {
    m.system("pour", |t: &Tick| {
        if t.number == 2 {
            (0..5000).for_each(|number| t.send(Entity::NOBODY, Drop { number }));
        }
    });
    m.handler("drain", |_: &Tick, drops: Events<Drop>, flood: &mut Flood| {
        for drop in drops {
            fold!(flood.drops, drop.number);
        }
    });
}

pub fn faults(m: &mut Mod) {
    fn guard(_: &Tick, risks: Events<Risk>) {
        for risk in risks {
            assert!(risk.value != 2, "on purpose");
        }
    }
    m.handler("guard", guard).fail_closed();
    m.handler("risks", |_: &Tick, risks: Outcomes<Risk>, into: &mut Risks| {
        for outcome in risks {
            fold!(into.seen, outcome.event.value, outcome.cancelled);
        }
    });
}
