//! Makes one mistake a tick, each after a command that must not land.

use modhost::*;

component! {
    struct Forgotten;
}

modhost::main!(|m| {
    m.system("blunder", blunder);
});

fn blunder(t: &Tick) {
    let entity = t.spawn(Bundle::EMPTY);
    match t.number {
        1 => t.add(entity, Forgotten),
        2 => simd::add(&mut [0.0_f32; 3], &[0.0_f32; 4]),
        _ => log!("well again"),
    }
}
