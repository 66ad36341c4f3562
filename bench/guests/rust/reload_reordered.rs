#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Tally as "host/Tally" { value: f32 }
}

component! {
    struct Age { stage: u32 = 1, span: f32, ticks: f32 }
}

modhost::main!(|m| {
    m.system("grow", grow);
});

fn grow(_: &Tick, q: Query<(&mut Age, &mut Tally)>) {
    for (age, tally) in q {
        age.ticks += 1.0;
        tally.value = age.ticks;
    }
}
