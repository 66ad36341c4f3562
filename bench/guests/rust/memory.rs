#![forbid(unsafe_code)]

use modhost::*;

resource! {
    struct Wave as "host/Wave" { size: u32 }
}

modhost::main!(|m| {
    let body = m.bundle((Position::new(1.0, 2.0, 3.0), Velocity::new(4.0, 5.0, 6.0)));
    m.system("spawn", move |t: &Tick, wave: &Wave| spawn(t, wave, body))
        .startup();
});

fn spawn(t: &Tick, wave: &Wave, body: Bundle) {
    for _ in 0..wave.size {
        t.spawn(body);
    }
}
