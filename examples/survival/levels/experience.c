// A kill is worth the victim's maximum Health, so every mod's creatures count.
#include "levels.h"
#include <math.h>

enum { TOP_LEVEL = 50 };
static const double most_for_a_kill = 100000;

// A table and not a component, since a poison can kill while its caster is offline.
MH_TABLE(Experience, MhPlayerId, int64_t, MH_READ_ONLY);

MH_EVENT(ShowLevel, (MhPlayerId, player)); // /level [PLAYER]

MH_ASSET(MhStatId, health, "Health");
MH_ASSET(MhPhraseId, gained, "levels.gained");
MH_ASSET(MhPhraseId, reached, "levels.reached");
MH_ASSET(MhPhraseId, standing, "levels.standing");
MH_ASSET(MhPhraseId, whose, "levels.whose");

// Level 2 takes 100, level 3 takes 200 more, and so on.
static uint32_t level_for(int64_t experience) {
    uint32_t level = 1;
    while (level < TOP_LEVEL && experience >= 50LL * level * (level + 1)) {
        level++;
    }
    return level;
}

static void raise_stat(MhTick *t, MhEntity e, const char *key, MhStatId stat, MhStatPart part, double amount) {
    MhModifierId id = mh_asset_of(MhModifierId, key);
    mh_set_modifier(t, (MhSetModifier){.target = e, .key = id, .stat = stat, .part = part, .amount = amount});
}

// Setting a key again replaces its modifier, so this is safe to repeat.
static void set_level(MhTick *t, MhEntity e, uint32_t level) {
    double gains = level - 1;
    mh_put(t, e, (Level){level});
    raise_stat(t, e, "Level.Health", health, MH_STAT_PART_MAX, 10 * gains);
    raise_stat(t, e, "Level.Mana", mana, MH_STAT_PART_MAX, 5 * gains);
    raise_stat(t, e, "Level.SpellPower", spell_power, MH_STAT_PART_VALUE, 10 * gains);
}

MH_SYSTEM(reward, MH_HANDLE(MhDied, deaths), MH_ENTITIES(victim), MH_LACKS(MhAccount), MH_WRITES_TABLE(Experience)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        MhPlayerInfo killer;
        MhStatValue life;
        if (!mh_read_player(t, deaths[i].player, &killer) || !mh_read_stat(t, victim[i], health, &life)) {
            continue;
        }
        int64_t worth = (int64_t)fmin(life.max, most_for_a_kill);
        int64_t before = 0;
        mh_get_row(t, Experience, killer.player, &before);
        mh_put_row(t, Experience, killer.player, before + worth);
        mh_reply(t, (MhReply){.to_player = killer.player, .phrase = gained, .count = worth});

        // For one who is offline, the entity is nobody and commands do nothing.
        for (uint32_t level = level_for(before) + 1; level <= level_for(before + worth); level++) {
            set_level(t, killer.entity, level);
            mh_send(t, MH_NOBODY, (LevelUp){killer.player, level});
            mh_reply(t, (MhReply){.to_player = killer.player, .phrase = reached, .count = level});
        }
    }
}

MH_SYSTEM(catch_up, MH_HANDLE(MhJoined, joins), MH_ENTITIES(entity), MH_READS_TABLE(Experience)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        int64_t experience = 0;
        mh_get_row(t, Experience, joins[i].player, &experience);
        set_level(t, entity[i], level_for(experience));
    }
}

MH_SYSTEM(
    show_level, MH_HANDLE(ShowLevel, asked), MH_ENTITIES(asker), MH_LOOKS_UP(MhAccount), MH_READS_TABLE(Experience)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        MhAccount account = {.player = asked[i].player};
        if (!account.player && !mh_get(t, asker[i], &account)) {
            mh_reply(t, (MhReply){.to = asker[i], .phrase = whose});
            continue;
        }
        MhReply reply = {.to = asker[i], .phrase = standing, .player = account.player};
        mh_get_row(t, Experience, account.player, &reply.count2);
        reply.count = level_for(reply.count2);
        mh_reply(t, reply);
    }
}
