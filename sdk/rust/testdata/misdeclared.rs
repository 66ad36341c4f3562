use modhost::*;

modhost::main!(|m| {
    m.system("mourn", |_: &Tick, _: Events<Died>| {});
});
