#include "fold.h"

// ---- lookups

MH_COMPONENT(Peer, (uint32_t, number), (MhEntity, next));
MH_COMPONENT(Listed);
MH_RESOURCE(Peers, (uint64_t, select), (uint64_t, count), (uint64_t, get), (uint64_t, matches), (uint64_t, one));
MH_FILTER(listed, mh_has(Listed));
MH_FILTER(is_peer, mh_has(Peer));

MH_SYSTEM(survey, MH_WRITE_RESOURCE(Peers, into), MH_LOOKS_UP(Peer)) {
    uint32_t count;
    const MhEntity *keys = mh_select(t, listed, &count);
    FOLD(into->select, count);
    FOLD_LIST(into->select, keys, count);
    FOLD(into->count, mh_count(t, is_peer));

    const bool *matches = mh_matches_each(t, keys, count, is_peer);
    FOLD_LIST(into->matches, matches, count);

    const bool *found;
    const Peer *peers = mh_get_each(t, keys, count, Peer, &found);
    for (uint32_t i = 0; i < count; i++) {
        if (present(&into->get, found[i])) {
            FOLD(into->get, peers[i].number, peers[i].next);
        }
        Peer peer;
        if (present(&into->one, mh_get(t, keys[i], &peer))) {
            FOLD(into->one, peer.number, peer.next);
        }
    }
}

// ---- spatial

MH_COMPONENT(Beacon);
MH_RESOURCE(Nearby, (uint64_t, within), (uint64_t, nearest), (uint64_t, in_box), (uint64_t, many));
MH_FILTER(beacons, mh_has(Beacon));

static void fold_found(uint64_t *sum, const MhFound *list, uint32_t count) {
    FOLD(*sum, count);
    for (const MhFound *f = list; f < list + count; f++) {
        FOLD(*sum, f->entity, bits(f->position.x), bits(f->position.y), bits(f->position.z), bits(f->distance_squared));
    }
}

static void fold_lists(uint64_t *sum, const MhFound *rows, const uint32_t *starts, uint32_t key_count) {
    for (uint32_t i = 0; i < key_count; i++) {
        fold_found(sum, rows + starts[i], starts[i + 1] - starts[i]);
    }
}

MH_SYSTEM(drift, MH_WRITE(MhPosition, position), MH_READ(MhVelocity, velocity)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        position[i].x += velocity[i].x * t->delta;
        position[i].y += velocity[i].y * t->delta;
        position[i].z += velocity[i].z * t->delta;
    }
}

MH_SYSTEM(search, MH_READ(MhPosition, position), MH_WRITE_RESOURCE(Nearby, into), MH_SPATIAL) {
    const uint32_t *starts;
    const MhFound *rows = mh_within_each(t, position, t->rows, 2.5F, beacons, &starts);
    fold_lists(&into->within, rows, starts, t->rows);
    rows = mh_nearest_each(t, position, t->rows, 3, 4, beacons, &starts);
    fold_lists(&into->nearest, rows, starts, t->rows);
}

MH_SYSTEM(sweep, MH_WRITE_RESOURCE(Nearby, into), MH_SPATIAL) {
    uint32_t count;
    const MhFound *rows = mh_in_box(t, (MhBounds){{1, -1, -2}, {5, 3, 4}}, beacons, &count);
    fold_found(&into->in_box, rows, count);
    const uint32_t *starts;
    rows = mh_within_each(t, mh_scratch(t, MhPosition, 600), 600, 100, beacons, &starts);
    fold_lists(&into->many, rows, starts, 600);
}

// ---- assets

MH_ASSET_KIND(Loot, MH_FOLDER("Server/Loot"), (uint32_t, weight, 1), (MhEffectId, effect));
MH_RESOURCE(Shelf,
            (LootRef, best),
            (uint64_t, read),
            (uint64_t, tagged),
            (uint64_t, matching),
            (uint64_t, names),
            (uint64_t, has_tag),
            (uint64_t, in_group));
MH_ASSET(LootRef, sword, "Sword");
MH_ASSET(LootRef, apple, "Apple");
MH_ASSET(MhTagId, weapon, "Type=Weapon");
MH_ASSET(MhGroupId, friends, "Friends");

MH_SYSTEM(browse, MH_WRITE_RESOURCE(Shelf, into)) {
    into->best = sword;
    Loot first;
    if (present(&into->read, mh_read_asset(t, sword, &first))) {
        FOLD(into->read, first.weight, first.effect);
    }
    const LootRef others[] = {apple, MH_NO_Loot};
    const bool *found;
    const Loot *loot = mh_read_asset_each(t, others, 2, Loot, &found);
    for (int i = 0; i < 2; i++) {
        if (present(&into->read, found[i])) {
            FOLD(into->read, loot[i].weight, loot[i].effect);
        }
    }

    uint32_t count;
    const MhAsset *food = mh_assets_matching(t, edible, "Loot", &count);
    FOLD(into->matching, count);
    FOLD_LIST(into->matching, food, count);
    const MhAsset *keys = mh_assets_with_tag(t, MH_NO_TAG, "Loot", &count);
    FOLD(into->tagged, count);
    FOLD_LIST(into->tagged, keys, count);

    const uint32_t *starts;
    const char *names = mh_asset_name_each(t, keys, count, &starts);
    for (uint32_t i = 0; i < count; i++) {
        fold_text(&into->names, names + starts[i], starts[i + 1] - starts[i]);
    }
    const bool *armed = mh_asset_has_tag_each(t, keys, count, weapon, "Loot");
    FOLD_LIST(into->has_tag, armed, count);

    MhAsset wolf = mh_asset_of(MhAsset, "Wolf");
    MhAsset sheep = mh_asset_of(MhAsset, "Sheep");
    FOLD(into->in_group,
         mh_in_group(t, wolf, friends, wolf, false),
         mh_in_group(t, wolf, friends, sheep, false),
         mh_in_group(t, wolf, friends, sheep, true));
}
