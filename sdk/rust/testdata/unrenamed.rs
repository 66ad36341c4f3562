//! Makes a value for the mod `renamed`, its next version, to find.

use modhost::*;

component! {
    struct Shine { power: f32 = 7.5 }
}

modhost::main!(|m| {
    let lamp = m.bundle((Shine::default(),));
    m.system("light", move |t: &Tick| _ = t.spawn(lamp))
        .startup();
});
