#![forbid(unsafe_code)]

use modhost::*;

modhost::main!(|m| {
    m.system("move", advance);
});

fn advance(t: &Tick, q: Query<(&mut Position, &Velocity)>) {
    let (positions, velocities) = q.columns();
    simd::add_scaled(positions, velocities, t.delta);
}
