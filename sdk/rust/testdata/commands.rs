//! Gives each command on the first two ticks, and observes what becomes of the component Name.

use modhost::*;

component! {
    struct Name { text: Text<8> = "default".into() }
}

resource! {
    struct Cast { first: Entity, second: Entity, bare: Entity }
}

fn name(text: &str) -> Name {
    Name { text: text.into() }
}

modhost::main!(|m| {
    let (first, second) = (
        m.bundle(name("first")),
        m.bundle((name("second"), Position::ZERO)),
    );
    let statue: PrefabId = m.asset("Statue");
    m.system(
        "play",
        move |t: &Tick, cast: &mut Cast, names: Lookup<Name>| match t.number {
            1 => {
                *cast = Cast {
                    first: t.spawn(first),
                    second: t.load(second),
                    bare: t.spawn(Bundle::EMPTY),
                };
                log!(
                    "provisional {} {}",
                    cast.first.is_provisional(),
                    Entity::NOBODY
                );
                t.put(t.spawn_prefab(statue), Velocity::ZERO);
            }
            2 => {
                t.add(cast.first, name("ignored"));
                t.put(cast.second, name("put"));
                t.add_default::<Name>(cast.bare);
                t.spawn_clone(cast.first);
                t.load_clone(cast.second);
            }
            3 => {
                t.remove::<Name>(cast.bare);
                t.despawn(cast.first);
                t.unload(cast.second);
                log!(
                    "still there {:?}",
                    names.get(cast.first).map(|name| name.text)
                );
            }
            _ => {
                let gone = t.why_gone(cast.second).unwrap();
                log!(
                    "gone on tick {} by {}: {:?}",
                    gone.tick,
                    gone.by,
                    gone.reason
                );
                log!(
                    "exist {} {} {:?}",
                    t.exists(cast.first),
                    t.exists(cast.bare),
                    t.why_gone(cast.bare)
                );
            }
        },
    );
    m.observer("watch", |t: &Tick, names: Observed<Name>| {
        assert_eq!(names.entities().len(), names.values().len());
        for (name, reason) in names {
            log!("{} {reason:?} {} {}", t.number, name.text, reason.gained());
        }
    });
});
