#![forbid(unsafe_code)]

use modhost::*;

modhost::main!(|m| {
    m.system("flock", flock);
});

fn flock(_: &Tick, q: Query<&mut Position>, spatial: Spatial) {
    let positions = q.columns();
    let flocks = spatial.nearest_each(positions, 8, 16.0, Filter::ANY);
    for (position, near) in positions.iter_mut().zip(flocks.iter()) {
        let mut pull = Vec3::ZERO;
        for other in near {
            pull += other.position - *position;
        }
        *position += pull * (1.0 / 256.0);
    }
}
