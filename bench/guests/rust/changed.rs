#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Tally as "host/Tally" { value: f32 }
}

modhost::main!(|m| {
    m.system("notice", notice).changed::<Position>();
});

fn notice(_: &Tick, q: Query<&mut Tally>) {
    q.for_each(|tally| tally.value += 1.0);
}
