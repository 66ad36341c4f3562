use crate::fold::{Fold, each, fold};
use modhost::*;

component! {
    struct Patient { other: Entity }
    struct Examined;
    struct Charge { level: u32 }
    struct Victim;
}

parameters! {
    struct Range { at_least: u32 = 5, below: u32 = 100 }
}

resource! {
    struct Chart {
        stat: u64, explain: u64, effect: u64, effects: u64, movement: u64,
        locked: u64, model: u64, tag: u64, pattern: u64,
    }
    struct Heard {
        players: u64, hit: u64, damaged: u64, died: u64, revived: u64,
        applied: u64, refused: u64, cycled: u64, removed: u64,
    }
}

pub fn effects(m: &mut Mod) {
    let (venom, ward, cause) = (m.asset("Venom"), m.asset("Ward"), m.asset("Fire"));
    let (stamina, oxygen, health) = (m.asset("Stamina"), m.asset("Oxygen"), m.asset("Health"));
    let (key, tag, model) = (m.asset("Ring"), m.asset("Marked"), m.asset("Wolf"));

    let treat = move |t: &Tick, target, other| match t.number {
        1 => {
            let (duration, magnitude) = (2.0.into(), 1.5.into());
            t.apply_effect(ApplyEffect { target, effect: venom, caster: other, duration, magnitude, stacks: 3 });
            t.apply_effect(ApplyEffect { target, effect: ward, ..Default::default() });
        }
        2 => {
            t.damage(Damage { target, cause, attacker: other, amount: 12.5 });
            t.change_stat(ChangeStat { target, stat: stamina, amount: -3.0 });
            t.set_stat(SetStat { target, stat: oxygen, value: 40.0 });
        }
        3 => {
            let part = StatPart::Value;
            t.set_modifier(SetModifier { target, key, stat: stamina, amount: 1.5, part, multiply: true });
            t.add_tag(AddTag { target, tag });
            t.set_model(SetModel { target, model });
        }
        4 => t.adjust_effect(AdjustEffect { target, effect: ward, amount: 4.0, adjustment: Adjustment::SpendCharges }),
        5 => {
            t.clear_modifier(ClearModifier { target, key });
            t.remove_tag(RemoveTag { target, tag });
            t.remove_effect(RemoveEffect { target, effect: venom, behavior: RemovalBehavior::Duration });
        }
        6 => t.clear_effects(ClearEffects { target }),
        7 => t.set_stat(SetStat { target, stat: health, value: 0.0 }),
        8 => t.revive(Revive { target }),
        _ => {}
    };
    m.system("treat", move |t: &Tick, q: Query<(Entity, &Patient)>| {
        q.for_each(|(e, patient)| treat(t, e, patient.other));
    });
}

pub fn stats(m: &mut Mod) {
    let (stamina, venom) = (m.asset("Stamina"), m.asset("Venom"));
    let (marked, edible) = (m.asset("Marked"), m.asset("Edible"));
    let examine = move |t: &Tick, q: Query<Entity>, into: &mut Chart| {
        let keys = q.entities();
        each(&mut into.stat, t.read_stat_each(keys, stamina).iter());
        each(&mut into.explain, t.explain_stat_each(keys, stamina).iter());
        each(&mut into.effect, t.read_effect_each(keys, venom).iter());
        each(&mut into.effects, t.list_effects_each(keys).iter());
        each(&mut into.movement, t.read_movement_each(keys).iter());
        each(&mut into.locked, t.ability_locked_each(keys, "Primary").iter());
        each(&mut into.model, t.read_model_each(keys).iter());
        each(&mut into.tag, t.has_tag_each(keys, marked).iter());
        each(&mut into.pattern, t.matches_pattern_each(keys, edible).iter());
    };
    m.system("examine", examine).with::<Examined>();
}

pub fn conditions(m: &mut Mod) {
    m.condition("Charged", |_: &Tick, checks: Checks<Range>, q: Query<&Charge>| {
        checks.judge(q, |range, charge| (range.at_least..range.below).contains(&charge.level));
    });
    m.condition("OddTick", |t: &Tick, checks: Checks| {
        checks.judge(0.., |_, _| t.number % 2 == 1);
    });
}

pub fn builtins(m: &mut Mod) {
    m.system("players", players).with::<Living>();
    m.handler("hit", hit).with::<Victim>();
    hear::<Damaged>(m, "damaged", |heard| &mut heard.damaged);
    hear::<Died>(m, "died", |heard| &mut heard.died);
    hear::<Revived>(m, "revived", |heard| &mut heard.revived);
    hear::<EffectApplied>(m, "applied", |heard| &mut heard.applied);
    hear::<EffectRefused>(m, "refused", |heard| &mut heard.refused);
    hear::<EffectCycled>(m, "cycled", |heard| &mut heard.cycled);
    hear::<EffectRemoved>(m, "removed", |heard| &mut heard.removed);
}

fn players(_: &Tick, q: Query<(&mut Player, &mut Activity, Option<&Dead>)>, heard: &mut Heard) {
    for (player, activity, dead) in q {
        fold!(heard.players, *player, *activity, dead);
        activity.gliding = !activity.gliding;
        player.game_mode = "Creative".into();
    }
}

fn hit(_: &Tick, hits: Events<Hit>, heard: &mut Heard) {
    for (e, mut hit) in hits.entities().iter().zip(hits) {
        fold!(heard.hit, e, *hit);
        if hit.amount == 13.0 {
            hit.cancel();
        } else {
            hit.amount *= 2.0;
        }
    }
}

fn hear<E: Event + Fold>(m: &mut Mod, name: &str, field: fn(&mut Heard) -> &mut u64) {
    let handle = move |_: &Tick, events: Events<E>, heard: &mut Heard| {
        for (e, event) in events.entities().iter().zip(events.values()) {
            fold!(*field(heard), e, event);
        }
    };
    m.handler(name, handle).with::<Victim>();
}
