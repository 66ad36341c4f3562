#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Target as "host/Target" { entity: Entity }
}

component! {
    struct Push as "host/Push" { x: f32, y: f32, z: f32 }
}

modhost::main!(|m| {
    m.declare::<Push>();
    m.system("toggle", toggle);
});

fn toggle(t: &Tick, q: Query<&Target>) {
    let (x, y, z) = (1.0, 2.0, 3.0);
    if t.number % 2 == 1 {
        q.for_each(|target| t.add(target.entity, Push { x, y, z }));
    } else {
        q.for_each(|target| t.remove::<Push>(target.entity));
    }
}
