#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Tally as "host/Tally" { value: f32 }
}

component! {
    struct Target as "host/Target" { entity: Entity }
}

modhost::main!(|m| {
    m.system("give", give).serial();
});

fn give(t: &Tick, q: Query<&Target>, tallies: Lookup<Tally>) {
    for target in q {
        if let Some(Tally { value }) = tallies.get(target.entity) {
            t.put(target.entity, Tally { value: value + 1.0 });
        }
    }
}
