//! Declares every kind of field, and types for the mod `neighbour` to link to.

use modhost::*;

plain! {
    struct Slot { item: Asset, count: u16 = 1 }
}

component! {
    struct Everything {
        flag: bool = true,
        i8: i8 = -8, u8: u8 = 8, i16: i16 = -16, u16: u16 = 16,
        i32: i32 = -32, u32: u32 = 32, i64: i64 = -64, u64: u64 = 64,
        f32: f32 = 0.5, f64: f64 = 0.25,
        friend: Entity,
        effect: EffectId = EffectId::named("Poison"),
        r#type: Text<8> = Text::new("abcdefgé"),
        home: Vec3 = Vec3::new(1.0, 2.0, 3.0),
        long_list: [u8; 40] = [7; 40],
        slots: [Slot; 2],
        grid: [[i16; 2]; 2] = [[1, 2], [3, 4]],
    }
    struct Marker;
    struct Rank: ReadOnly { level: u8 = 3 }
    struct Purse { gold: u32 = 10, silver: u32 = 20, owner: Text<16> = "nobody".into() }
}

event! {
    struct Offer: Cancellable + ReadOnly { price: u32 }
}

resource! {
    struct Clock { ticks: u32 = 100 }
}

settings! {
    struct Tuning { step: u32 = 5 }
}

modhost::main!(|m| {
    m.declare::<Everything>()
        .declare::<Marker>()
        .declare::<Offer>();
    let merchant = m.bundle((Rank::default(), Purse::default()));
    m.system("open", move |t: &Tick| _ = t.spawn(merchant))
        .startup();
    m.system("count", |_: &Tick, clock: &mut Clock, tuning: &Tuning| {
        clock.ticks += tuning.step
    });
    m.system("tell", |_: &Tick, clock: &Clock, q: Query<&Purse>| {
        q.for_each(|purse| log!("{clock:?} {purse:?}"));
    })
    .after("count");
});
