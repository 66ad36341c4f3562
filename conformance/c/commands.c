#include "fold.h"

// ---- entities

MH_COMPONENT(Link, (uint32_t, value, 7), (MhEntity, other));
MH_COMPONENT(Fresh);
MH_RESOURCE(Lives, (MhEntity, first), (MhEntity, second), (uint64_t, observed), (uint64_t, gone));
MH_BUNDLE(linked, (Link, {.value = 1}), (MhVelocity, {1, 2, 3}));
MH_ASSET(MhPrefabId, crate, "Crate");

static void fold_removal(MhTick *t, uint64_t *sum, MhEntity e) {
    MhRemoval removal;
    if (present(sum, mh_why_gone(t, e, &removal))) {
        FOLD(*sum, removal.tick, removal.reason);
        fold_text(sum, removal.by, strnlen(removal.by, sizeof removal.by));
    }
}

MH_SYSTEM(spawner, MH_WRITE_RESOURCE(Lives, lives)) {
    if (t->number == 1) {
        lives->first = mh_spawn(t, linked);
        lives->second = mh_load(t, linked);
        mh_put(t, lives->first, (Link){2, lives->second});
        return;
    }
    if (t->number == 2) {
        MhEntity c = mh_spawn(t, MH_EMPTY_BUNDLE);
        mh_add_default(t, c, Link);
        mh_add(t, c, (Link){9, c});
        mh_add(t, mh_spawn_prefab(t, crate), (Link){3, c});
    } else if (t->number == 3) {
        mh_clone(t, lives->first);
        mh_load_clone(t, lives->second);
        mh_add(t, lives->first, (Fresh){});
    } else if (t->number == 4) {
        mh_remove(t, lives->first, Link);
        mh_unload(t, lives->second);
    } else if (t->number == 5) {
        mh_despawn(t, lives->first);
    }
    FOLD(lives->gone, mh_exists(t, lives->first));
    fold_removal(t, &lives->gone, lives->first);
    fold_removal(t, &lives->gone, lives->second);
}

MH_SYSTEM(watch, MH_OBSERVE(Link, link, reason), MH_ENTITIES(e), MH_WRITE_RESOURCE(Lives, lives)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        FOLD(lives->observed, e[i], reason[i], link[i].value, link[i].other);
    }
}

// ---- events

MH_COMPONENT(Tax, (uint32_t, amount));
MH_EVENT(Offer, (uint32_t, price), MH_CANCELLABLE);
MH_RESOURCE(Offers, (uint64_t, all), (uint64_t, own));

MH_SYSTEM(offer, MH_ENTITIES(e), MH_READ(Tax, tax)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        mh_send(t, e[i], (Offer){(uint32_t)t->number});
        if (t->number == 2) {
            mh_send_after(t, 3, e[i], (Offer){100});
        }
    }
}

MH_SYSTEM(tax, MH_HANDLE(Offer, offers), MH_READ(Tax, tax)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        offers[i].price += tax[i].amount;
        if (offers[i].price % 3 == 0) {
            mh_cancel(t, i);
        }
    }
}

MH_SYSTEM(outcomes, MH_OUTCOME(Offer, offers, cancelled), MH_ENTITIES(e), MH_WRITE_RESOURCE(Offers, into)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        FOLD(into->all, e[i], offers[i].price, cancelled[i]);
    }
}

MH_SYSTEM(own, MH_OWN_OUTCOME(Offer, offers, cancelled), MH_ENTITIES(e), MH_WRITE_RESOURCE(Offers, into)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        FOLD(into->own, e[i], offers[i].price, cancelled[i]);
    }
}

// ---- flood

MH_EVENT(Drop, (uint32_t, number));
MH_RESOURCE(Flood, (uint64_t, drops));

MH_SYSTEM(pour) {
    for (uint32_t i = 0; t->number == 2 && i < 5000; i++) {
        mh_send(t, MH_NOBODY, (Drop){i});
    }
}

MH_SYSTEM(drain, MH_HANDLE(Drop, drops), MH_WRITE_RESOURCE(Flood, into)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        FOLD(into->drops, drops[i].number);
    }
}

// ---- serial

MH_COMPONENT(Claim, (MhEntity, prize), (uint32_t, visits), (bool, taken));
MH_COMPONENT(Token);
MH_FILTER(unclaimed, mh_has(Token));

MH_SYSTEM(claim, MH_WRITE(Claim, claim), MH_SERIAL) {
    claim->visits++;
    if (mh_matches(t, claim->prize, unclaimed)) {
        mh_remove(t, claim->prize, Token);
        claim->taken = !mh_matches(t, claim->prize, unclaimed);
        mh_stop(t);
    }
}
