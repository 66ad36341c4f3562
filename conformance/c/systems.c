#include "fold.h"

// ---- fields

MH_STRUCT(Slot, (uint8_t, item), (float, weight));

MH_COMPONENT(Sample,
             (bool, flag, true),
             (int8_t, tiny, -8),
             (uint8_t, octet),
             (int16_t, small),
             (uint16_t, word),
             (int32_t, medium),
             (uint32_t, wide),
             (int64_t, large, -64),
             (uint64_t, huge),
             (float, single, 0.5F),
             (double, precise),
             (MhEntity, who),
             (MhEffectId, what),
             (char[16], title),
             (MhVec3, home),
             (uint16_t[3], counts, {1, 2, 3}),
             (Slot[2], slots),
             MH_READ_ONLY,
             MH_RENAMED_FROM("Specimen"),
             MH_FIELD_RENAMED_FROM(title, "Caption"));

MH_SYSTEM(fields, MH_ENTITIES(e), MH_WRITE(Sample, sample)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        Sample *s = &sample[i];
        s->flag = !s->flag;
        s->tiny -= 3;
        s->octet += 20;
        s->small -= 300;
        s->word += 5000;
        s->medium -= 70000;
        s->wide += 300000000;
        s->large -= INT64_C(1) << 40;
        s->huge += UINT64_C(1) << 60;
        s->single += t->delta;
        s->precise += 0.1;
        s->who = e[i];
        s->what = venom;
        mh_set_text(s->title, t->number % 2 ? "héllo" : "ok");
        s->home.y += 1.5F;
        s->counts[t->number % 3]++;
        s->slots[0].weight += 0.25F;
        s->slots[1].item += 2;
    }
}

// ---- views

MH_COMPONENT(Gauge, MH_NAMED("modhost:fixture/Gauge"), (int16_t, step), (double, level));

MH_SYSTEM(views, MH_ENTITIES(e), MH_WRITE(Gauge, gauge)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        gauge[i].level += gauge[i].step;
        if (t->number == 3) {
            mh_put(t, e[i], (Gauge){.step = -1, .level = 100});
        }
    }
}

// ---- queries

MH_COMPONENT(Counter, (uint32_t, value));
MH_COMPONENT(Bonus, (uint32_t, value));
MH_COMPONENT(Red);
MH_COMPONENT(Blue);
MH_RESOURCE(Queried, (uint64_t, filtered), (uint64_t, changed), (uint64_t, sleeping));

MH_SYSTEM(optional, MH_WRITE(Counter, counter), MH_MAYBE_WRITE(Bonus, bonus), MH_HAS(Red), MH_PARALLEL) {
    for (uint32_t i = 0; i < t->rows; i++) {
        counter[i].value += has_bonus[i] ? bonus[i].value++ : 1;
    }
}

MH_SYSTEM(filtered,
          MH_ENTITIES(e),
          MH_READ(Counter, counter),
          MH_MAYBE_READ(Bonus, bonus),
          MH_WRITE_RESOURCE(Queried, into),
          MH_WHERE(mh_or(mh_has(Red), mh_has(Blue))),
          MH_WHERE(mh_not(mh_and(mh_has(Red), mh_has(Blue))))) {
    for (uint32_t i = 0; i < t->rows; i++) {
        FOLD(into->filtered, e[i], counter[i].value);
        if (present(&into->filtered, has_bonus[i])) {
            FOLD(into->filtered, bonus[i].value);
        }
    }
}

MH_SYSTEM(changed, MH_ENTITIES(e), MH_WRITE_RESOURCE(Queried, into), MH_CHANGED(Counter), MH_READ(Counter, counter)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        FOLD(into->changed, e[i], counter[i].value);
    }
}

MH_SYSTEM(sleeping, MH_ENTITIES(e), MH_READ(Counter, counter), MH_HAS(MhNonTicking), MH_WRITE_RESOURCE(Queried, into)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        FOLD(into->sleeping, e[i], counter[i].value);
    }
}

// ---- schedule

MH_RESOURCE(Steps, (uint64_t, order, 1));
MH_SETTINGS(Tuning, (uint32_t, factor, 1), (int32_t, shift, -5));
MH_GROUP(phase, MH_IN("host/Early"));

MH_SYSTEM(late, MH_WRITE_RESOURCE(Steps, steps), MH_IN("host/Late")) {
    FOLD(steps->order, 4);
}

MH_SYSTEM(usual, MH_WRITE_RESOURCE(Steps, steps), MH_READ_RESOURCE(Tuning, tuning)) {
    FOLD(steps->order, 3, tuning->factor, (uint64_t)tuning->shift);
}

MH_SYSTEM(second, MH_WRITE_RESOURCE(Steps, steps), MH_IN("phase"), MH_AFTER("first")) {
    FOLD(steps->order, 2);
}

MH_SYSTEM(first, MH_WRITE_RESOURCE(Steps, steps), MH_IN("phase")) {
    FOLD(steps->order, 1);
}

MH_SYSTEM(seldom, MH_WRITE_RESOURCE(Steps, steps), MH_IN("phase"), MH_BEFORE("first"), MH_EVERY(3)) {
    FOLD(steps->order, t->number, bits(t->delta));
    // This checks the SDK, and is no part of the suite.
    assert(mh_ticks(t, 8.3) == 249 && mh_ticks(t, 0.0001) == 1 && mh_ticks(t, 0.0334) == 1);
    assert(mh_ticks(t, 0.0336) == 2 && mh_ticks(t, -1.0) == 0 && mh_ticks(t, 1e300) == 4294967295);
}

MH_SYSTEM(begin, MH_WRITE_RESOURCE(Steps, steps), MH_STARTUP) {
    FOLD(steps->order, 9);
    mh_log("conformance begins");
}

// ---- random

MH_COMPONENT(Dice, (uint64_t, bits), (float, single), (double, precise), (uint32_t, below));
MH_EVENT(Roll);
MH_RESOURCE(Luck, (uint64_t, own), (uint64_t, events));

MH_SYSTEM(dice, MH_ENTITIES(e), MH_WRITE(Dice, dice)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        MhRandom random = mh_random(t, e[i]);
        dice[i].bits = mh_random_bits(&random);
        dice[i].single = mh_random_float(&random);
        dice[i].precise = mh_random_double(&random);
        dice[i].below = mh_random_below(&random, 1000);
    }
}

MH_SYSTEM(luck, MH_WRITE_RESOURCE(Luck, into)) {
    MhRandom random = mh_random(t, MH_NOBODY);
    FOLD(into->own, mh_random_bits(&random));
    for (int i = 0; i < 6; i++) {
        mh_send(t, MH_NOBODY, (Roll){});
    }
}

MH_SYSTEM(rolled, MH_WRITE_RESOURCE(Luck, into), MH_HANDLE(Roll, rolls)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        MhRandom random = mh_event_random(t, i);
        FOLD(into->events, mh_random_bits(&random));
    }
}
