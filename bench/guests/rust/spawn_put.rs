#![forbid(unsafe_code)]

use modhost::*;

resource! {
    struct Wave as "host/Wave" { size: u32 }
}

modhost::main!(|m| {
    m.system("spawn", spawn);
    m.system("despawn", despawn)
        .with::<Position>()
        .with::<Velocity>();
});

fn spawn(t: &Tick, wave: &Wave) {
    if t.number % 2 == 1 {
        for _ in 0..wave.size {
            let entity = t.spawn(Bundle::EMPTY);
            t.put(entity, Position::new(1.0, 2.0, 3.0));
            t.put(entity, Velocity::new(4.0, 5.0, 6.0));
        }
    }
}

fn despawn(t: &Tick, q: Query<Entity>) {
    q.for_each(|entity| t.despawn(entity));
}
