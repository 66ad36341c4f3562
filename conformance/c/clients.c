// The parts handling, clients and terrain.
#include "fold.h"

MH_STRUCT(Post, (uint8_t, number), (float, lean));
MH_COMPONENT(Banner,
             (float, height),
             (uint32_t, gold),
             (uint32_t, plan),
             (MhVec3, home),
             (Post[2], posts),
             MH_TO_VIEWERS,
             MH_UNSAVED,
             MH_DISCARD("colour"),
             MH_DISCARD("pole"),
             MH_PRECISION(height, 0.25),
             MH_OWNER_ONLY(gold),
             MH_SERVER_ONLY(plan),
             MH_PRECISION(home, 0.5),
             MH_OWNER_ONLY(home),
             MH_PRECISION(posts[0], 0.125),
             MH_PRECISION(posts[1].lean, 0.125));
MH_COMPONENT(Transform, (uint32_t, into), MH_TO_OWNER);
MH_EVENT(Wave, (uint32_t, times), MH_FROM_CLIENTS);
MH_RESOURCE(Weather, (uint32_t, rain), MH_TO_VIEWERS, MH_UNSAVED);

MH_ASSET_KIND(Item, (uint32_t, price), MH_FOLDER("Server/Wares"));
MH_EVENT(Whisper, (uint32_t, number), (MhPlayerId, who), MH_TO_OWNER);
MH_RESOURCE(Guests, (uint64_t, read), (uint64_t, seen), (uint64_t, found));

static void fold_player(uint64_t *sum, const MhPlayerInfo *info, bool found) {
    if (present(sum, found)) {
        FOLD(*sum, info->player, info->entity);
        fold_text(sum, info->name, strnlen(info->name, sizeof info->name));
    }
}

MH_SYSTEM(
    greet, MH_ENTITIES(e), MH_WRITE(MhNameplate, plate), MH_READ(MhOwnedBy, owner), MH_WRITE_RESOURCE(Guests, into)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        MhPlayerInfo info;
        bool found = mh_read_player(t, owner[i].player, &info);
        fold_player(&into->read, &info, found);
        uint32_t count;
        const MhEntity *viewers = mh_seen_by(t, e[i], &count);
        FOLD(into->seen, count);
        FOLD_LIST(into->seen, viewers, count);
        if (!found) {
            continue;
        }
        MhEntity player = info.entity;
        mh_set_text(plate[i].text, info.name);
        if (t->number == 1) {
            mh_tell(t, player, MH_NOBODY, (Whisper){.number = 7, .who = info.player});
            mh_put(t, e[i], (MhItem){.item = mh_asset_of(MhItemId, "Torch"), .count = 2});
            mh_tell(t, player, e[i], (Whisper){.number = 8, .who = MH_NO_PLAYER});
        } else if (t->number == 2) {
            mh_show(t, player, e[i], (MhNameplate){"Stranger"});
            mh_hide(t, player, e[i], MhNameplate);
            mh_show_truth(t, player, e[i], MhNameplate);
        } else if (t->number == 3) {
            mh_show_block(t, (MhShowBlock){player, mh_asset_of(MhBlockId, "Glass"), {-1, 2, -3}, 4});
            mh_log("greeted %" PRIu64, (uint64_t)info.player);
        }
    }
}

MH_SYSTEM(seek, MH_WRITE_RESOURCE(Guests, into)) {
    MhPlayerInfo ann;
    fold_player(&into->found, &ann, mh_find_player(t, "Ann", &ann));
    const MhPlayerName names[] = {{"Zed"}, {"Ann"}};
    const bool *found;
    const MhPlayerInfo *infos = mh_find_player_each(t, names, 2, &found);
    for (uint32_t i = 0; i < 2; i++) {
        fold_player(&into->found, &infos[i], found[i]);
    }
    FOLD(into->found, (uint64_t)mh_wall_clock(t));
}

MH_RESOURCE(Ground, (uint64_t, surface));

MH_SYSTEM(sound, MH_WRITE_RESOURCE(Ground, into)) {
    const MhBlockPos keys[] = {{1, 2, -3}, {-1, 0, 0}};
    for (uint32_t i = 0; i < 2; i++) {
        int32_t height;
        if (present(&into->surface, mh_surface_at(t, keys[i], &height))) {
            FOLD(into->surface, (uint64_t)height);
        }
    }
    const bool *found;
    const int32_t *heights = mh_surface_at_each(t, keys, 2, &found);
    for (uint32_t i = 0; i < 2; i++) {
        if (present(&into->surface, found[i])) {
            FOLD(into->surface, (uint64_t)heights[i]);
        }
    }
}
