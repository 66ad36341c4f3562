//! Uses effects, stats, tags, conditions and a kind of asset, on a monk and a rogue.

use modhost::*;

component! {
    struct Faith { level: u32 }
}

parameters! {
    struct Faithful { at_least: u32, at_most: u32 = 9 }
}

asset_kind! {
    struct Loot in "Server/Loot" { gold: u32 = 1, next: Ref<Loot> }
}

resource! {
    struct Cast { both: [Entity; 2] }
}

const BLESSING: EffectId = EffectId::named("Blessing");
const BLESSED: TagId = TagId::named("State=blessed");
const HEALTH: StatId = StatId::named("Health");
const FIRE: CauseId = CauseId::named("Fire");

modhost::main!(|m| {
    m.declare::<Loot>();
    let chest = m.asset("Chest");
    m.system("loot", move |t: &Tick| loot(t, chest)).startup();
    m.system("play", play);
    m.condition(
        "Faithful",
        |_: &Tick, checks: Checks<Faithful>, q: Query<&Faith>| {
            checks.judge(q, |wanted, faith| {
                (wanted.at_least..=wanted.at_most).contains(&faith.level)
            });
        },
    );
    m.condition("Anyone", |_: &Tick, checks: Checks| {
        let entities = checks.entities();
        checks.judge(entities, |(), &entity| entity != Entity::NOBODY);
    });
    m.handler("ward", ward);
    m.handler("ended", |_: &Tick, removals: Events<EffectRemoved>| {
        removals
            .into_iter()
            .for_each(|removed| log!("ended {:?}", removed.ending));
    });
    m.handler("mourn", |_: &Tick, deaths: Events<Died>, cast: &Cast| {
        for (&entity, died) in deaths.entities().iter().zip(deaths) {
            log!(
                "died {} {} {}",
                entity == cast.both[1],
                died.killer == cast.both[0],
                died.cause == FIRE
            );
        }
    });
});

fn loot(t: &Tick, chest: Ref<Loot>) {
    let loot = t.read_asset(chest).unwrap();
    let more = t.read_asset_each(&[loot.next, Ref::NONE]);
    log!(
        "gold {} {:?}",
        loot.gold,
        more.iter()
            .map(|loot| loot.map(|l| l.gold))
            .collect::<Vec<_>>()
    );
    let large = t.assets_with_tag(TagId::named("large"), "Loot");
    log!("large {}", *large == [chest.into()]);
    log!("name {:?}", str::from_utf8(&t.asset_name(loot.next.into())));
}

fn play(t: &Tick, cast: &mut Cast) {
    let [monk, rogue] = cast.both;
    if t.number > 1 {
        let health = t.read_stat_each(&cast.both, HEALTH);
        let health: Vec<_> = health.values().iter().map(|stat| stat.value).collect();
        let blessed: Vec<_> = t.has_tag_each(&cast.both, BLESSED).iter().collect();
        assert_eq!(t.has_tag(monk, BLESSED), blessed[0]);
        assert_eq!(t.read_stat(monk, HEALTH).map(|stat| stat.max), Some(100.0));
        let lists = t.list_effects_each(&cast.both);
        assert_eq!(t.read_effect(monk, BLESSING).as_slice(), lists.all());
        let left: Vec<_> = lists.all().iter().map(|effect| effect.ticks_left).collect();
        log!("{} {health:?} {blessed:?} {left:?}", t.number);
    }
    let bless = |target| {
        t.apply_effect(ApplyEffect {
            target,
            effect: BLESSING,
            duration: 5.0.into(),
            ..Default::default()
        })
    };
    let burn = |target, amount| {
        t.damage(Damage {
            target,
            cause: FIRE,
            attacker: monk,
            amount,
        })
    };
    match t.number {
        1 => {
            cast.both = [5, 1].map(|level| {
                let entity = t.spawn(Bundle::EMPTY);
                t.put(entity, Living);
                t.put(entity, Faith { level });
                entity
            });
        }
        2 => {
            cast.both.into_iter().for_each(bless);
            burn(monk, 10.0);
            burn(rogue, 10.0);
        }
        3 => {
            t.remove_effect(RemoveEffect {
                target: monk,
                effect: BLESSING,
                behavior: RemovalBehavior::Complete,
            });
            t.change_stat(ChangeStat {
                target: monk,
                stat: HEALTH,
                amount: -1.5,
            });
        }
        4 => bless(monk),
        5 => {
            t.clear_effects(ClearEffects { target: monk });
            burn(rogue, 500.0);
        }
        _ => {}
    }
}

fn ward(_: &Tick, hits: Events<Hit>, q: Query<&Faith>) {
    for (mut hit, faith) in hits.into_iter().zip(q) {
        match faith.level {
            5 => hit.cancel(),
            _ => hit.amount *= 2.0,
        }
    }
}
