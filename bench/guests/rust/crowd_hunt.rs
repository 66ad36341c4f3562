#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Tally as "host/Tally" { value: f32 }
}

const BITE: CauseId = CauseId::named("Physical");

modhost::main!(|m| {
    m.system("hunt", hunt);
});

/// Each hunter, which is whoever has a tally, bites its nearest neighbour within a block.
fn hunt(t: &Tick, q: Query<(&Position, &mut Tally)>, spatial: Spatial) {
    let hunters = q.entities();
    let (positions, bites) = q.columns();
    let neighbours = spatial.nearest_each(positions, 2, 1.0, Filter::ANY);
    for ((&attacker, near), bites) in hunters.iter().zip(neighbours.iter()).zip(bites) {
        if let Some(prey) = near.iter().find(|other| other.entity != attacker) {
            bites.value += 1.0;
            t.damage(Damage {
                target: prey.entity,
                cause: BITE,
                attacker,
                amount: 1.0,
            });
        }
    }
}
