//! Has more entities than one batch holds, and more commands than one buffer.

use modhost::*;

const CROWD: u32 = 20_000;

component! {
    struct Member { number: u32, doubled: u32, next: Entity }
}

resource! {
    struct Seen { rows: u32, batches: u32, linked: u32, rows_before_stop: u32, batches_before_stop: u32 }
}

modhost::main!(|m| {
    m.system("setup", setup).startup();
    m.system("double", |_: &Tick, q: Query<&mut Member>| {
        q.for_each(|m| m.doubled = 2 * m.number)
    })
    .parallel();
    m.system("check", check).after("double");
    m.system("stop", stop).after("check");
    m.system("tell", tell).after("stop");
});

fn setup(t: &Tick) {
    let mut next = Entity::NOBODY;
    for number in (0..CROWD).rev() {
        let entity = t.spawn(Bundle::EMPTY);
        t.put(
            entity,
            Member {
                number,
                doubled: 0,
                next,
            },
        );
        next = entity;
    }
}

fn check(_: &Tick, q: Query<&Member>, members: Lookup<Member>, seen: &mut Seen) {
    let batch = q.columns();
    let nexts: Vec<_> = batch.iter().map(|member| member.next).collect();
    for (member, next) in batch.iter().zip(members.get_each(&nexts).iter()) {
        seen.rows += 1;
        seen.linked += u32::from(next.is_some_and(|next| next.doubled == 2 * member.number + 2));
    }
    seen.batches += 1;
}

fn stop(t: &Tick, q: Query<&Member>, seen: &mut Seen) {
    seen.rows_before_stop += q.len() as u32;
    seen.batches_before_stop += 1;
    t.stop();
}

fn tell(_: &Tick, seen: &Seen) {
    log!(
        "{} rows, {} linked, several batches: {}",
        seen.rows,
        seen.linked,
        seen.batches > 1
    );
    log!(
        "stopped after {} batch, early: {}",
        seen.batches_before_stop,
        seen.rows_before_stop < CROWD
    );
}
