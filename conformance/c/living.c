#include "fold.h"

// ---- effects

MH_COMPONENT(Patient, (MhEntity, other));
MH_ASSET(MhEffectId, ward, "Ward");
MH_ASSET(MhCauseId, fire, "Fire");
MH_ASSET(MhStatId, oxygen, "Oxygen");
MH_ASSET(MhStatId, health, "Health");
MH_ASSET(MhModifierId, ring, "Ring");
MH_ASSET(MhModelId, wolf, "Wolf");

static void treat_one(MhTick *t, MhEntity e, MhEntity other) {
    switch (t->number) {
    case 1:
        mh_apply_effect(t, (MhApplyEffect){e, venom, other, mh_given(2), mh_given(1.5), 3});
        mh_apply_effect(t, (MhApplyEffect){.target = e, .effect = ward});
        break;
    case 2:
        mh_damage(t, (MhDamage){.target = e, .cause = fire, .attacker = other, .amount = 12.5});
        mh_change_stat(t, (MhChangeStat){.target = e, .stat = stamina, .amount = -3});
        mh_set_stat(t, (MhSetStat){.target = e, .stat = oxygen, .value = 40});
        break;
    case 3:
        mh_set_modifier(t, (MhSetModifier){e, ring, stamina, 1.5, MH_STAT_PART_VALUE, true});
        mh_add_tag(t, (MhAddTag){e, marked});
        mh_set_model(t, (MhSetModel){e, wolf});
        break;
    case 4:
        mh_adjust_effect(t, (MhAdjustEffect){e, ward, 4, MH_ADJUSTMENT_SPEND_CHARGES});
        break;
    case 5:
        mh_clear_modifier(t, (MhClearModifier){e, ring});
        mh_remove_tag(t, (MhRemoveTag){e, marked});
        mh_remove_effect(t, (MhRemoveEffect){e, venom, MH_REMOVAL_BEHAVIOR_DURATION});
        break;
    case 6:
        mh_clear_effects(t, (MhClearEffects){e});
        break;
    case 7:
        mh_set_stat(t, (MhSetStat){.target = e, .stat = health});
        break;
    case 8:
        mh_revive(t, (MhRevive){e});
        break;
    default:
        break;
    }
}

MH_SYSTEM(treat, MH_ENTITIES(e), MH_READ(Patient, patient)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        treat_one(t, e[i], patient[i].other);
    }
}

// ---- stats

MH_COMPONENT(Examined);
MH_RESOURCE(Chart,
            (uint64_t, stat),
            (uint64_t, explain),
            (uint64_t, effect),
            (uint64_t, effects),
            (uint64_t, movement),
            (uint64_t, locked),
            (uint64_t, model),
            (uint64_t, tag),
            (uint64_t, pattern));

static void fold_effect(uint64_t *sum, const MhEffectState *s) {
    FOLD(*sum,
         s->effect,
         s->caster,
         (uint64_t)s->ticks_left,
         bits(s->magnitude),
         bits(s->charges),
         s->stacks,
         s->infinite,
         s->suspended);
}

static void fold_movement(uint64_t *sum, const MhMovement *m) {
    FOLD(*sum, bits(m->speed), bits(m->knockback), m->forward_locked, m->backward_locked, m->left_locked);
    FOLD(*sum, m->right_locked, m->sprint_locked, m->jump_locked, m->crouch_locked, m->invulnerable);
}

MH_SYSTEM(examine, MH_ENTITIES(keys), MH_HAS(Examined), MH_WRITE_RESOURCE(Chart, into)) {
    const bool *has_stat, *has_effect, *moves, *has_model;
    const uint32_t *text_starts, *list_starts;
    const MhStatValue *stats = mh_read_stat_each(t, keys, t->rows, stamina, &has_stat);
    const char *texts = mh_explain_stat_each(t, keys, t->rows, stamina, &text_starts);
    const MhEffectState *effects = mh_read_effect_each(t, keys, t->rows, venom, &has_effect);
    const MhEffectState *lists = mh_list_effects_each(t, keys, t->rows, &list_starts);
    const MhMovement *movements = mh_read_movement_each(t, keys, t->rows, &moves);
    const MhAppearance *models = mh_read_model_each(t, keys, t->rows, &has_model);
    const bool *locked = mh_ability_locked_each(t, keys, t->rows, "Primary");
    const bool *tagged = mh_has_tag_each(t, keys, t->rows, marked);
    const bool *matching = mh_matches_pattern_each(t, keys, t->rows, edible);

    for (uint32_t i = 0; i < t->rows; i++) {
        if (present(&into->stat, has_stat[i])) {
            FOLD(into->stat, bits(stats[i].value), bits(stats[i].min), bits(stats[i].max));
        }
        fold_text(&into->explain, texts + text_starts[i], text_starts[i + 1] - text_starts[i]);
        if (present(&into->effect, has_effect[i])) {
            fold_effect(&into->effect, &effects[i]);
        }
        FOLD(into->effects, list_starts[i + 1] - list_starts[i]);
        for (uint32_t row = list_starts[i]; row < list_starts[i + 1]; row++) {
            fold_effect(&into->effects, &lists[row]);
        }
        if (present(&into->movement, moves[i])) {
            fold_movement(&into->movement, &movements[i]);
        }
        if (present(&into->model, has_model[i])) {
            FOLD(into->model, models[i].model, bits(models[i].scale));
        }
        FOLD(into->locked, locked[i]);
        FOLD(into->tag, tagged[i]);
        FOLD(into->pattern, matching[i]);
    }
}

// ---- conditions

MH_COMPONENT(Charge, (uint32_t, level));
MH_PARAMETERS(ChargedParameters, (uint32_t, at_least, 5), (uint32_t, below, 100));

MH_SYSTEM(charged, MH_CONDITION("Charged", holds), MH_READ(Charge, charge), MH_ASKED(ChargedParameters, asked)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        holds[i] = asked[i].at_least <= charge[i].level && charge[i].level < asked[i].below;
    }
}

MH_SYSTEM(odd_tick, MH_CONDITION("OddTick", holds)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        holds[i] = t->number % 2 == 1;
    }
}

// ---- builtins

MH_COMPONENT(Victim);
MH_RESOURCE(Heard,
            (uint64_t, players),
            (uint64_t, hit),
            (uint64_t, damaged),
            (uint64_t, died),
            (uint64_t, revived),
            (uint64_t, applied),
            (uint64_t, refused),
            (uint64_t, cycled),
            (uint64_t, removed));

MH_SYSTEM(players,
          MH_WRITE(MhPlayer, player),
          MH_WRITE(MhActivity, activity),
          MH_MAYBE_READ(MhDead, dead),
          MH_HAS(MhLiving),
          MH_WRITE_RESOURCE(Heard, into)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        MhActivity *a = &activity[i];
        fold_text(&into->players, player[i].game_mode, strnlen(player[i].game_mode, sizeof player[i].game_mode));
        FOLD(into->players, a->sprinting, a->gliding, a->charging, a->wielding, a->suffocating, a->regen_health);
        if (present(&into->players, has_dead[i])) {
            FOLD(into->players, dead[i].tick, dead[i].killer);
        }
        a->gliding = !a->gliding;
        mh_set_text(player[i].game_mode, "Creative");
    }
}

#define OF_VICTIMS(E) MH_HANDLE(E, events), MH_ENTITIES(e), MH_HAS(Victim), MH_WRITE_RESOURCE(Heard, into)

MH_SYSTEM(hit, OF_VICTIMS(MhHit)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        FOLD(into->hit, e[i], events[i].cause, events[i].attacker, events[i].effect, bits(events[i].amount));
        if (events[i].amount == 13) {
            mh_cancel(t, i);
        } else {
            events[i].amount *= 2;
        }
    }
}

// Defines a handler that folds the entity, and then these values of each event `it`.
#define HEAR(name, E, ...)                       \
    MH_SYSTEM(name, OF_VICTIMS(E)) {             \
        for (uint32_t i = 0; i < t->rows; i++) { \
            __VA_OPT__(const E it = events[i];)  \
            FOLD(into->name, e[i], __VA_ARGS__); \
        }                                        \
    }

HEAR(damaged, MhDamaged, it.cause, it.attacker, it.effect, bits(it.dealt), bits(it.absorbed), it.deflected)
HEAR(died, MhDied, it.killer, it.cause, it.effect)
HEAR(revived, MhRevived)
HEAR(applied, MhEffectApplied, it.effect, it.caster, it.result)
HEAR(refused, MhEffectRefused, it.effect, it.caster, it.because, it.result)
HEAR(cycled, MhEffectCycled, it.effect, it.caster, it.stacks, it.cycles)
HEAR(removed, MhEffectRemoved, it.effect, it.caster, it.ending)

// ---- faults

MH_EVENT(Risk, (uint32_t, value), MH_CANCELLABLE);
MH_RESOURCE(Risks, (uint64_t, seen));

MH_SYSTEM(guard, MH_HANDLE(Risk, events), MH_FAIL_CLOSED) {
    for (uint32_t i = 0; i < t->rows; i++) {
        if (events[i].value == 2) {
            mh_panic("on purpose");
        }
    }
}

MH_SYSTEM(risks, MH_OUTCOME(Risk, events, cancelled), MH_WRITE_RESOURCE(Risks, into)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        FOLD(into->seen, events[i].value, cancelled[i]);
    }
}
