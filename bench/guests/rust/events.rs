#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Tally as "host/Tally" { value: f32 }
}

resource! {
    struct Total as "host/Total" { x: f64 }
}

event! {
    struct Ping { amount: f32 }
}

modhost::main!(|m| {
    m.system("send", send).with::<Tally>();
    m.handler("hear", hear);
});

fn send(t: &Tick, q: Query<Entity>) {
    q.for_each(|entity| t.send(entity, Ping { amount: 2.0 }));
}

fn hear(_: &Tick, pings: Events<Ping>, q: Query<&Tally>, total: &mut Total) {
    for (ping, tally) in pings.values().iter().zip(q) {
        total.x += f64::from(ping.amount * tally.value);
    }
}
