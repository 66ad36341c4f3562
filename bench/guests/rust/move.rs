#![forbid(unsafe_code)]

use modhost::*;

modhost::main!(|m| {
    m.system("move", advance);
});

fn advance(t: &Tick, q: Query<(&mut Position, &Velocity)>) {
    q.for_each(|(position, velocity)| *position += *velocity * t.delta);
}
