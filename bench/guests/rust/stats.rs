#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Tally as "host/Tally" { value: f32 }
}

const MANA: StatId = StatId::named("Mana");

modhost::main!(|m| {
    m.system("read", read);
});

fn read(t: &Tick, q: Query<&mut Tally>) {
    let stats = t.read_stat_each(q.entities(), MANA);
    for (tally, stat) in q.into_iter().zip(stats.values()) {
        tally.value += stat.value as f32;
    }
}
