#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Push as "host/Push" { x: f32, y: f32, z: f32 }
}

modhost::main!(|m| {
    m.system("add", add).with::<Position>().without::<Push>();
    m.system("remove", remove).with::<Push>();
});

fn add(t: &Tick, q: Query<Entity>) {
    let (x, y, z) = (1.0, 2.0, 3.0);
    q.for_each(|entity| t.add(entity, Push { x, y, z }));
}

fn remove(t: &Tick, q: Query<Entity>) {
    q.for_each(|entity| t.remove::<Push>(entity));
}
