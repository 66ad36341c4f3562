//! Logs what each stream draws, for the test to work out again from the first number.

use modhost::*;

event! {
    struct Roll;
}

fn draw(key: impl std::fmt::Display, mut r: Random) {
    let (first, f32, f64) = (r.u64(), r.f32().to_bits(), r.f64().to_bits());
    log!(
        "{key} {first} {f32} {f64} {} {} {}",
        r.below(1000),
        r.between(-2.0, 6.0).to_bits(),
        r.chance(0.5)
    );
}

modhost::main!(|m| {
    m.system("setup", |t: &Tick| {
        t.put(t.spawn(Bundle::EMPTY), Position::ZERO);
        t.send(Entity::NOBODY, Roll);
    })
    .startup();
    m.handler("roll", |t: &Tick, _: Events<Roll>| {
        draw(0, t.random());
        draw(1, t.random_for_event(0));
    });
    m.system("draw", |t: &Tick, q: Query<Entity>| {
        draw(0, t.random());
        q.for_each(|entity| draw(entity, t.random_for(entity)));
    })
    .with::<Position>();
});
