#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Hunger: ToViewers { level: f32 => precision(1.0) }
}

component! {
    struct Famished: ToViewers {}
}

modhost::main!(|m| {
    m.system("start", start)
        .with::<Living>()
        .without::<Hunger>();
    m.system("hunger", hunger).parallel();
    m.declare::<Famished>();
});

fn start(t: &Tick, q: Query<Entity>) {
    for entity in q {
        let level = t.random_for(entity).between(0.0, 100.0);
        t.put(entity, Hunger { level });
    }
}

fn hunger(t: &Tick, q: Query<(Entity, &mut Hunger)>) {
    for (entity, hunger) in q {
        let before = hunger.level;
        hunger.level += t.delta;
        if hunger.level >= 100.0 {
            hunger.level = 0.0;
            t.remove::<Famished>(entity);
        } else if before < 80.0 && hunger.level >= 80.0 {
            t.put(entity, Famished {});
        }
    }
}
