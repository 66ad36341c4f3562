// A spell is an effect with a price. Its magnitude is the caster's SpellPower, in percent.
#include "levels.h"
#include <math.h>

MH_ASSET_KIND(Spell,
              (MhEffectId, effect),
              (uint32_t, level, 1),
              (float, cost),
              (float, cooldown, 1),
              (float, range), // with 0, the caster gets the effect
              MH_FOLDER("Server/Levels/Spells"));

MH_EVENT(Cast, (SpellRef, spell), (MhEntity, target), MH_FROM_CLIENTS);

// All spells share one cooldown.
MH_COMPONENT(Caster, (uint64_t, ready_on_tick), MH_TO_OWNER);

MH_ASSET(MhPhraseId, unlearned, "levels.spell.unlearned");
MH_ASSET(MhPhraseId, unready, "levels.spell.unready");
MH_ASSET(MhPhraseId, drained, "levels.spell.drained");
MH_ASSET(MhPhraseId, unreachable_target, "levels.spell.unreachable");

MH_FILTER(alive, mh_and(mh_has(MhLiving), mh_lacks(MhDead)));

static bool can_reach(MhTick *t, MhPosition from, MhEntity target, float range) {
    MhPosition to;
    if (!mh_matches(t, target, alive) || !mh_get(t, target, &to)) {
        return false;
    }
    MhVec3 eyes = {from.x, from.y + 1.5F, from.z};
    MhVec3 line = mh_vec3_sub(mh_vec3_as(MhVec3, to), mh_vec3_as(MhVec3, from));
    float distance = mh_vec3_length(line);
    MhTerrainHit wall;
    return distance <= range && !mh_cast_ray(t, (MhTerrainRay){eyes, line, distance}, false, false, &wall);
}

static double stat_of(MhTick *t, MhEntity e, MhStatId stat) {
    MhStatValue now = {};
    mh_read_stat(t, e, stat, &now);
    return now.value;
}

MH_SYSTEM(initiate, MH_HANDLE(MhJoined, joins), MH_ENTITIES(entity)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        mh_add_default(t, entity[i], Caster);
    }
}

// The host has checked that the message is well formed. Whether the player may cast is for the mod to check.
MH_SYSTEM(cast,
          MH_HANDLE(Cast, casts),
          MH_ENTITIES(entity),
          MH_READ(Level, level),
          MH_READ(MhPosition, position),
          MH_WRITE(Caster, caster),
          MH_LOOKS_UP(MhPosition),
          MH_LACKS(MhDead)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        MhEntity e = entity[i];
        Spell spell;
        if (!mh_read_asset(t, casts[i].spell, &spell)) {
            continue;
        }
        MhReply refusal = {.to = e, .asset = (MhAsset)casts[i].spell, .count = spell.level, .number = spell.cost};
        if (level[i].level < spell.level) {
            refusal.phrase = unlearned;
        } else if (t->number < caster[i].ready_on_tick || mh_ability_locked(t, e, "Ability1")) {
            refusal.phrase = unready;
        } else if (stat_of(t, e, mana) < spell.cost) {
            refusal.phrase = drained;
        } else if (spell.range > 0 && !can_reach(t, position[i], casts[i].target, spell.range)) {
            refusal.phrase = unreachable_target;
        }
        if (refusal.phrase) {
            mh_reply(t, refusal);
            continue;
        }
        // Stats change only once this handler ends. Resting for at least a tick keeps two casts from sharing mana.
        caster[i].ready_on_tick = t->number + mh_ticks(t, fmaxf(spell.cooldown, 0.001F));
        mh_change_stat(t, (MhChangeStat){.target = e, .stat = mana, .amount = -spell.cost});
        mh_apply_effect(t,
                        (MhApplyEffect){.target = spell.range > 0 ? casts[i].target : e,
                                        .effect = spell.effect,
                                        .caster = e,
                                        .magnitude = mh_given(stat_of(t, e, spell_power) / 100)});
    }
}
