#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Place { x: f32, y: f32, z: f32 }
    struct Speed { x: f32, y: f32, z: f32 }
    struct Team0;
    struct Team1;
    struct Team2;
    struct Team3;
}

modhost::main!(|m| {
    m.system("move0", advance).with::<Team0>();
    m.system("move1", advance).with::<Team1>();
    m.system("move2", advance).with::<Team2>();
    m.system("move3", advance).with::<Team3>();
});

fn advance(t: &Tick, q: Query<(&mut Place, &Speed)>) {
    q.for_each(|(place, speed)| {
        place.x += speed.x * t.delta;
        place.y += speed.y * t.delta;
        place.z += speed.z * t.delta;
    });
}
