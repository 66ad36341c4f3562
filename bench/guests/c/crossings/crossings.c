// The main paths between a mod and the host. Each workload's systems act only on entities that have its marker.
// Those of spawn have none, as it would be a third component to spawn.
#include "modhost.h"

MH_COMPONENT(Push, MH_NAMED("host/Push"), (float, x), (float, y), (float, z));
MH_COMPONENT(Tally, MH_NAMED("host/Tally"), (float, value));
MH_COMPONENT(Target, MH_NAMED("host/Target"), (MhEntity, entity));
MH_RESOURCE(Total, MH_NAMED("host/Total"), (double, x));
MH_RESOURCE(Wave, MH_NAMED("host/Wave"), (uint32_t, size));
MH_EVENT(Ping, (float, amount));

MH_COMPONENT(ForChurn);
MH_COMPONENT(ForLookup);
MH_COMPONENT(ForSerial);
MH_COMPONENT(ForEvents);
MH_COMPONENT(ForApply);
MH_COMPONENT(ForConditions);

MH_BUNDLE(body, (MhPosition, {1, 2, 3}), (MhVelocity, {4, 5, 6}));

MH_SYSTEM(add, MH_ENTITIES(entity), MH_HAS(ForChurn), MH_LACKS(Push)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        mh_add(t, entity[i], (Push){1, 2, 3});
    }
}

MH_SYSTEM(strip, MH_ENTITIES(entity), MH_HAS(ForChurn), MH_HAS(Push)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        mh_remove(t, entity[i], Push);
    }
}

MH_SYSTEM(spawn, MH_READ_RESOURCE(Wave, wave)) {
    if (t->number % 2 == 1) {
        for (uint32_t i = 0; i < wave->size; i++) {
            mh_spawn(t, body);
        }
    }
}

MH_SYSTEM(despawn, MH_ENTITIES(entity), MH_HAS(MhVelocity), MH_LACKS(ForChurn), MH_LACKS(ForLookup)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        mh_despawn(t, entity[i]);
    }
}

MH_SYSTEM(aim, MH_READ(Target, target), MH_HAS(ForLookup), MH_LOOKS_UP(MhPosition), MH_WRITE_RESOURCE(Total, total)) {
    MhEntity *keys = mh_scratch(t, MhEntity, t->rows);
    for (uint32_t i = 0; i < t->rows; i++) {
        keys[i] = target[i].entity;
    }
    const MhPosition *position = mh_get_each(t, keys, t->rows, MhPosition, NULL);
    for (uint32_t i = 0; i < t->rows; i++) {
        total->x += position[i].x;
    }
}

MH_SYSTEM(send, MH_ENTITIES(entity), MH_HAS(ForEvents)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        mh_send(t, entity[i], (Ping){2});
    }
}

MH_SYSTEM(hear, MH_HANDLE(Ping, ping), MH_READ(Tally, tally), MH_WRITE_RESOURCE(Total, total)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        total->x += ping[i].amount * tally[i].value;
    }
}

MH_SYSTEM(daze, MH_ENTITIES(entity), MH_HAS(ForApply), MH_EVERY(2)) {
    // It exists in one workload only, so it cannot be required.
    MhEffectId dazed = mh_asset_of(MhEffectId, "Daze");
    for (uint32_t i = 0; i < t->rows; i++) {
        mh_apply_effect(t, (MhApplyEffect){.target = entity[i], .effect = dazed});
    }
}

MH_SYSTEM(untallied, MH_CONDITION("Untallied", holds), MH_READ(Tally, tally), MH_HAS(ForConditions)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        holds[i] = tally[i].value == 0;
    }
}

MH_SYSTEM(give, MH_READ(Target, target), MH_HAS(ForSerial), MH_LOOKS_UP(Tally), MH_SERIAL) {
    for (uint32_t i = 0; i < t->rows; i++) {
        Tally tally;
        if (mh_get(t, target[i].entity, &tally)) {
            mh_put(t, target[i].entity, (Tally){tally.value + 1});
        }
    }
}
