#![forbid(unsafe_code)]

use modhost::*;

resource! {
    struct Wave as "host/Wave" { size: u32 }
}

modhost::main!(|m| {
    let body = m.bundle((Position::new(1.0, 2.0, 3.0), Velocity::new(4.0, 5.0, 6.0)));
    m.system("spawn", move |t: &Tick, wave: &Wave| spawn(t, wave, body));
    m.system("despawn", despawn).with::<Velocity>();
});

fn spawn(t: &Tick, wave: &Wave, body: Bundle) {
    if t.number % 2 == 1 {
        for _ in 0..wave.size {
            t.spawn(body);
        }
    }
}

fn despawn(t: &Tick, q: Query<Entity>) {
    q.for_each(|entity| t.despawn(entity));
}
