#![forbid(unsafe_code)]

use modhost::*;

const DAZE: EffectId = EffectId::named("Daze");

modhost::main!(|m| {
    m.system("daze", daze).with::<Living>().every(2);
});

fn daze(t: &Tick, q: Query<Entity>) {
    q.for_each(|target| {
        t.apply_effect(ApplyEffect {
            target,
            effect: DAZE,
            ..Default::default()
        })
    });
}
