use crate::fold::{fold, folds};
use modhost::*;

plain! {
    struct Slot { item: u8, weight: f32 }
}

component! {
    struct Sample was "Specimen": ReadOnly {
        flag: bool = true,
        tiny: i8 = -8,
        octet: u8,
        small: i16,
        word: u16,
        medium: i32,
        wide: u32,
        large: i64 = -64,
        huge: u64,
        single: f32 = 0.5,
        precise: f64,
        who: Entity,
        what: EffectId,
        title was "caption": Text<16>,
        home: Vec3,
        counts: [u16; 3] = [1, 2, 3],
        slots: [Slot; 2],
    }
    struct Gauge as "modhost:fixture/Gauge" { step: i16, level: f64 }
    struct Counter { value: u32 }
    struct Bonus { value: u32 }
    struct Red;
    struct Blue;
    struct Dice { bits: u64, single: f32, precise: f64, below: u32 }
    struct Claim { prize: Entity, visits: u32, taken: bool }
    struct Token;
}

resource! {
    struct Queried { filtered: u64, changed: u64, sleeping: u64 }
    struct Steps { order: u64 = 1 }
    struct Luck { own: u64, events: u64 }
}

settings! {
    struct Tuning { factor: u32 = 1, shift: i32 = -5 }
}

event! {
    struct Roll;
}

folds! {
    Counter { value }
    Bonus { value }
    Tuning { factor, shift }
}

pub fn fields(m: &mut Mod) {
    let venom = m.asset("Venom");
    m.system("fields", move |t: &Tick, q: Query<(Entity, &mut Sample)>| {
        for (e, s) in q {
            s.flag = !s.flag;
            s.tiny -= 3;
            s.octet += 20;
            s.small -= 300;
            s.word += 5000;
            s.medium -= 70_000;
            s.wide += 300_000_000;
            s.large -= 1 << 40;
            s.huge += 1 << 60;
            s.single += t.delta;
            s.precise += 0.1;
            (s.who, s.what) = (e, venom);
            s.title = ["ok", "héllo"][t.number as usize % 2].into();
            s.home.y += 1.5;
            s.counts[t.number as usize % 3] += 1;
            s.slots[0].weight += 0.25;
            s.slots[1].item += 2;
        }
    });
}

pub fn views(m: &mut Mod) {
    m.system("views", |t: &Tick, q: Query<(Entity, &mut Gauge)>| {
        for (e, gauge) in q {
            gauge.level += f64::from(gauge.step);
            if t.number == 3 {
                t.put(e, Gauge { step: -1, level: 100.0 });
            }
        }
    });
}

pub fn queries(m: &mut Mod) {
    fn optional(_: &Tick, q: Query<(&mut Counter, Option<&mut Bonus>)>) {
        for (counter, bonus) in q {
            if let Some(bonus) = bonus {
                counter.value += bonus.value;
                bonus.value += 1;
            } else {
                counter.value += 1;
            }
        }
    }
    fn filtered(_: &Tick, q: Query<(Entity, &Counter, Option<&Bonus>)>, into: &mut Queried) {
        q.for_each(|(e, counter, bonus)| fold!(into.filtered, e, counter, bonus));
    }
    fn changed(_: &Tick, q: Query<(Entity, &Counter)>, into: &mut Queried) {
        q.for_each(|(e, counter)| fold!(into.changed, e, counter));
    }
    fn sleeping(_: &Tick, q: Query<(Entity, &Counter)>, into: &mut Queried) {
        q.for_each(|(e, counter)| fold!(into.sleeping, e, counter));
    }

    m.system("optional", optional).with::<Red>().parallel();
    m.system("filtered", filtered).filter((has::<Red>() | has::<Blue>()) & !(has::<Red>() & has::<Blue>()));
    m.system("changed", changed).changed::<Counter>();
    m.system("sleeping", sleeping).with::<NonTicking>();
}

pub fn schedule(m: &mut Mod) {
    let step = |number: u64| move |_: &Tick, steps: &mut Steps| fold!(steps.order, number);
    fn usual(_: &Tick, tuning: &Tuning, steps: &mut Steps) {
        fold!(steps.order, 3u64, tuning);
    }
    fn seldom(t: &Tick, steps: &mut Steps) {
        fold!(steps.order, t.number, t.delta);
        // This checks the SDK, and is no part of the suite.
        let ticks = [8.3, 0.0001, 0.0334, 0.0336, -1.0, 1e300].map(|seconds: f64| t.ticks(seconds));
        assert_eq!(ticks, [249, 1, 1, 2, 0, u32::MAX]);
    }
    fn begin(_: &Tick, steps: &mut Steps) {
        fold!(steps.order, 9u64);
        log!("conformance begins");
    }

    m.group("phase").in_group("host/Early");
    m.system("late", step(4)).in_group("host/Late");
    m.system("usual", usual);
    m.system("second", step(2)).in_group("phase").after("first");
    m.system("first", step(1)).in_group("phase");
    m.system("seldom", seldom).in_group("phase").before("first").every(3);
    m.system("begin", begin).startup();
}

pub fn random(m: &mut Mod) {
    m.system("dice", |t: &Tick, q: Query<(Entity, &mut Dice)>| {
        for (e, dice) in q {
            let mut r = t.random_for(e);
            *dice = Dice { bits: r.u64(), single: r.f32(), precise: r.f64(), below: r.below(1000) };
        }
    });
    m.system("luck", |t: &Tick, luck: &mut Luck| {
        fold!(luck.own, t.random().u64());
        for _ in 0..6 {
            t.send(Entity::NOBODY, Roll);
        }
    });
    m.handler("rolled", |t: &Tick, rolls: Events<Roll>, luck: &mut Luck| {
        for row in 0..rolls.values().len() {
            fold!(luck.events, t.random_for_event(row).u64());
        }
    });
}

pub fn serial(m: &mut Mod) {
    let unclaimed = m.filter(has::<Token>());
    let claim = move |t: &Tick, q: Query<&mut Claim>| {
        for claim in q {
            claim.visits += 1;
            if t.matches(claim.prize, unclaimed) {
                t.remove::<Token>(claim.prize);
                claim.taken = !t.matches(claim.prize, unclaimed);
                t.stop();
            }
        }
    };
    m.system("claim", claim).serial();
}
