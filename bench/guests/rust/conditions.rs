#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Tally as "host/Tally" { value: f32 }
}

modhost::main!(|m| {
    m.condition("Untallied", untallied);
});

fn untallied(_: &Tick, checks: Checks, q: Query<&Tally>) {
    checks.judge(q, |_, tally| tally.value == 0.0);
}
