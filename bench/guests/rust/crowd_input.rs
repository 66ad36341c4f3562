#![forbid(unsafe_code)]

use modhost::*;

event! {
    struct Walk: FromClients { heading: f32 }
}

modhost::main!(|m| {
    m.handler("walk", walk);
});

fn walk(t: &Tick, walks: Events<Walk>, q: Query<Entity>) {
    for (walk, player) in walks.values().iter().zip(q) {
        let (sin, cos) = walk.heading.sin_cos();
        t.put(player, Velocity::new(4.0 * sin, 0.0, 4.0 * cos));
    }
}
