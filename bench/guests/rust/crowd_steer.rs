#![forbid(unsafe_code)]

use modhost::builtin::Transform;
use modhost::*;

resource! {
    struct Total as "host/Total" { x: f64 }
}

modhost::main!(|m| {
    m.system("steer", steer).parallel();
});

/// Turns everyone a little at random, and back at the edge of the square, whose half side is in the resource.
fn steer(t: &Tick, q: Query<(Entity, &Position, &mut Velocity, &mut Transform)>, half: &Total) {
    let half = half.x as f32;
    for (entity, at, velocity, facing) in q {
        let outside = at.x.abs().max(at.z.abs()) > half;
        let leaving = at.x * velocity.x + at.z * velocity.z > 0.0;
        let turn = if outside && leaving {
            0.15
        } else {
            t.random_for(entity).between(-0.15, 0.15)
        };
        let square = turn * turn;
        let sin = turn * (1.0 - square / 6.0);
        let cos = 1.0 - square / 2.0 + square * square / 24.0;
        *velocity = Velocity::new(
            velocity.x * cos + velocity.z * sin,
            0.0,
            velocity.z * cos - velocity.x * sin,
        );
        facing.yaw += turn;
    }
}
