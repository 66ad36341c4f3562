//! The next version of the mod `unrenamed`, with new names for its type and its field.

use modhost::*;

component! {
    struct Glow was "Shine" { hue: u8 = 3, level was "power": f32 }
}

modhost::main!(|m| {
    m.system("tell", |_: &Tick, q: Query<&Glow>| {
        q.for_each(|glow| log!("{glow:?}"));
    });
});
