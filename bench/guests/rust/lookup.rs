#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Target as "host/Target" { entity: Entity }
}

resource! {
    struct Total as "host/Total" { x: f64 }
}

modhost::main!(|m| {
    m.system("aim", aim);
});

fn aim(_: &Tick, q: Query<&Target>, positions: Lookup<Position>, total: &mut Total) {
    let targets: Vec<Entity> = q.columns().iter().map(|target| target.entity).collect();
    for position in positions.get_each(&targets).values() {
        total.x += f64::from(position.x);
    }
}
