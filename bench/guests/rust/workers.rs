#![forbid(unsafe_code)]

use modhost::*;

modhost::main!(|m| {
    m.system("stir-positions", |_: &Tick, q: Query<&mut Position>| {
        q.for_each(|position| position.x = stir(position.x));
    });
    m.system("stir-velocities", |_: &Tick, q: Query<&mut Velocity>| {
        q.for_each(|velocity| velocity.x = stir(velocity.x));
    });
});

fn stir(x: f32) -> f32 {
    (0..16).fold(x, |x, _| (x * x + 1.0).sqrt())
}
