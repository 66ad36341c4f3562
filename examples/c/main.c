// A small mod: three castaways grow hungry, and starve.
#include "modhost.h"

// At level 100, its entity starts to starve.
MH_COMPONENT(Hunger, (float, level), (float, per_second, 20));

// What an effect's file may say to the condition below.
MH_PARAMETERS(HungryParameters, (float, above, 50));

MH_ASSET(MhEffectId, starving, "Starving");
MH_BUNDLE(castaway, (MhLiving), (MhPosition));

MH_SYSTEM(strand, MH_STARTUP) {
    MhRandom random = mh_random(t, MH_NOBODY);
    for (int i = 0; i < 3; i++) {
        MhEntity e = mh_spawn(t, castaway);
        mh_put(t, e, (Hunger){.per_second = mh_random_between(&random, 15, 40)});
    }
    mh_log("three castaways wash ashore");
}

MH_SYSTEM(hunger, MH_ENTITIES(entity), MH_WRITE(Hunger, hunger), MH_LACKS(MhDead)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        hunger[i].level += hunger[i].per_second * t->delta;
        if (hunger[i].level >= 100) {
            mh_apply_effect(t, (MhApplyEffect){.target = entity[i], .effect = starving});
        }
    }
}

MH_SYSTEM(hungry, MH_CONDITION("Hungry", holds), MH_ASKED(HungryParameters, asked), MH_READ(Hunger, hunger)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        holds[i] = hunger[i].level > asked[i].above;
    }
}

MH_SYSTEM(mourn, MH_HANDLE(MhDied, deaths), MH_ENTITIES(entity), MH_HAS(Hunger)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        mh_log("castaway %s died on tick %" PRIu64, mh_entity_text(t, entity[i]), t->number);
    }
}
