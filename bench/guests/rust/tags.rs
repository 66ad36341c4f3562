#![forbid(unsafe_code)]

use modhost::*;

component! {
    struct Tally as "host/Tally" { value: f32 }
}

const UNDEAD: TagId = TagId::named("Family=Undead");

modhost::main!(|m| {
    m.system("test", test);
});

fn test(t: &Tick, q: Query<&mut Tally>) {
    let answers = t.has_tag_each(q.entities(), UNDEAD);
    for (tally, undead) in q.into_iter().zip(answers.iter()) {
        if undead {
            tally.value += 1.0;
        }
    }
}
