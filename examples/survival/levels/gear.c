// Each piece of gear has bonuses of its own, rolled when it is made. The table is the truth:
// modifiers and the Equipment that clients see are derived from it.
#include "levels.h"

enum { BONUSES = 2, MOST_PIECES = 20 };

// This kind lies over the folder of items, so it reads further fields of any mod's items.
MH_STRUCT(Roll, (MhStatId, stat), (bool, of_max), (uint16_t, least), (uint16_t, most));
MH_ASSET_KIND(Gear, (char[16], worn_on), (Roll[BONUSES], rolls), MH_FOLDER("Server/Item/Items"));

MH_STRUCT(Bonus, (MhStatId, stat), (bool, of_max), (uint16_t, amount));
MH_STRUCT(Piece, (MhItemId, item), (uint8_t, slot), (bool, worn), (Bonus[BONUSES], bonuses));
MH_LIST(Pieces, Piece);
MH_STRUCT(Wardrobe, (Pieces, pieces));
MH_TABLE(Wardrobes, MhPlayerId, Wardrobe, MH_READ_ONLY);

MH_EVENT(GiveGear, (MhPlayerId, player), (MhItemId, item)); // /givegear
MH_EVENT(ListGear);                                         // /gear
MH_EVENT(ChangeGear, (uint8_t, action), (uint8_t, number)); // /gear wear, remove and discard
enum { WEAR, REMOVE, DISCARD };

MH_ASSET(MhPhraseId, received, "levels.gear.received");
MH_ASSET(MhPhraseId, given, "levels.gear.given");
MH_ASSET(MhPhraseId, not_gear, "levels.gear.notGear");
MH_ASSET(MhPhraseId, full, "levels.gear.full");
MH_ASSET(MhPhraseId, missed, "levels.gear.missed");
MH_ASSET(MhPhraseId, none, "levels.gear.none");
MH_ASSET(MhPhraseId, no_such, "levels.gear.noSuch");
MH_ASSET(MhPhraseId, spare, "levels.gear.spare");
MH_ASSET(MhPhraseId, worn, "levels.gear.worn");
MH_ASSET(MhPhraseId, bonus_line, "levels.gear.bonus");
MH_ASSET(MhPhraseId, discarded, "levels.gear.discarded");

enum { SLOTS = 6 };
static const char *const slot_names[SLOTS] = {"MainHand", "OffHand", "Head", "Chest", "Hands", "Legs"};

static Pieces pieces_of(MhTick *t, MhPlayerId player) {
    Wardrobe wardrobe = {};
    mh_get_row(t, Wardrobes, player, &wardrobe);
    return wardrobe.pieces;
}

// Returns false for an item that cannot be worn.
static bool make_piece(MhTick *t, MhItemId item, MhRandom *random, Piece *piece) {
    Gear gear;
    if (!mh_read_asset(t, (GearRef)item, &gear)) {
        return false;
    }
    *piece = (Piece){.item = item};
    while (piece->slot < SLOTS && strncmp(gear.worn_on, slot_names[piece->slot], sizeof gear.worn_on) != 0) {
        piece->slot++;
    }
    for (int i = 0; i < BONUSES; i++) {
        Roll roll = gear.rolls[i];
        uint32_t extra = roll.most > roll.least ? mh_random_below(random, roll.most - roll.least + 1) : 0;
        piece->bonuses[i] = (Bonus){roll.stat, roll.of_max, roll.least + extra};
    }
    return piece->slot < SLOTS;
}

static void dress(MhTick *t, MhEntity e, Pieces pieces) {
    Piece on[SLOTS] = {};
    for (uint32_t i = 0; i < pieces.count; i++) {
        if (pieces.items[i].worn) {
            on[pieces.items[i].slot] = pieces.items[i];
        }
    }
    mh_put(t, e, (MhEquipment){on[0].item, on[1].item, on[2].item, on[3].item, on[4].item, on[5].item});
    for (int slot = 0; slot < SLOTS; slot++) {
        for (int i = 0; i < BONUSES; i++) {
            char name[32];
            snprintf(name, sizeof name, "%s.%d", slot_names[slot], i);
            MhModifierId key = mh_asset_of(MhModifierId, name);
            Bonus bonus = on[slot].bonuses[i];
            if (bonus.stat) {
                MhStatPart part = bonus.of_max ? MH_STAT_PART_MAX : MH_STAT_PART_VALUE;
                mh_set_modifier(
                    t,
                    (MhSetModifier){.target = e, .key = key, .stat = bonus.stat, .part = part, .amount = bonus.amount});
            } else {
                mh_clear_modifier(t, (MhClearModifier){.target = e, .key = key});
            }
        }
    }
}

static void describe(MhTick *t, MhEntity to, uint32_t number, Piece piece) {
    mh_reply(t,
             (MhReply){.to = to, .phrase = piece.worn ? worn : spare, .count = number, .asset = (MhAsset)piece.item});
    for (int i = 0; i < BONUSES; i++) {
        Bonus bonus = piece.bonuses[i];
        if (bonus.stat) {
            mh_reply(t, (MhReply){.to = to, .phrase = bonus_line, .count = bonus.amount, .asset = (MhAsset)bonus.stat});
        }
    }
}

// Tells the player, and returns the phrase for the giver.
static MhPhraseId give_piece(MhTick *t, MhPlayerId player, MhItemId item, MhRandom *random) {
    Piece piece;
    if (!make_piece(t, item, random, &piece)) {
        return not_gear;
    }
    Pieces pieces = pieces_of(t, player);
    if (pieces.count >= MOST_PIECES) {
        mh_reply(t, (MhReply){.to_player = player, .phrase = missed, .asset = (MhAsset)item});
        return full;
    }
    mh_append(t, &pieces, piece);
    mh_put_row(t, Wardrobes, player, (Wardrobe){pieces});
    mh_reply(t, (MhReply){.to_player = player, .phrase = received, .asset = (MhAsset)item, .count = pieces.count});
    return given;
}

MH_SYSTEM(give, MH_HANDLE(GiveGear, gifts), MH_ENTITIES(giver), MH_WRITES_TABLE(Wardrobes)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        GiveGear gift = gifts[i];
        MhRandom random = mh_event_random(t, i);
        MhPhraseId result = give_piece(t, gift.player, gift.item, &random);
        mh_reply(t, (MhReply){.to = giver[i], .phrase = result, .player = gift.player, .asset = (MhAsset)gift.item});
    }
}

// Each level brings one of the items that are tagged as a reward.
MH_SYSTEM(prize, MH_HANDLE(LevelUp, ups), MH_WRITES_TABLE(Wardrobes)) {
    uint32_t count;
    const MhAsset *rewards = mh_assets_with_tag(t, mh_asset_of(MhTagId, "Reward=Level"), "Item", &count);
    for (uint32_t i = 0; i < t->rows && count > 0; i++) {
        MhRandom random = mh_event_random(t, i);
        MhItemId item = (MhItemId)rewards[mh_random_below(&random, count)];
        give_piece(t, ups[i].player, item, &random);
    }
}

MH_SYSTEM(list_gear,
          MH_HANDLE(ListGear, asked),
          MH_ENTITIES(entity),
          MH_READ(MhAccount, account),
          MH_READS_TABLE(Wardrobes)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        Pieces pieces = pieces_of(t, account[i].player);
        if (pieces.count == 0) {
            mh_reply(t, (MhReply){.to = entity[i], .phrase = none});
        }
        for (uint32_t n = 0; n < pieces.count; n++) {
            describe(t, entity[i], n + 1, pieces.items[n]);
        }
    }
}

MH_SYSTEM(change_gear,
          MH_HANDLE(ChangeGear, changes),
          MH_ENTITIES(entity),
          MH_READ(MhAccount, account),
          MH_WRITES_TABLE(Wardrobes)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        Pieces pieces = pieces_of(t, account[i].player);
        uint32_t number = changes[i].number;
        if (number < 1 || number > pieces.count) {
            mh_reply(t, (MhReply){.to = entity[i], .phrase = no_such, .count = number});
            continue;
        }
        Piece *piece = &pieces.items[number - 1];
        if (changes[i].action == DISCARD) {
            mh_reply(t, (MhReply){.to = entity[i], .phrase = discarded, .asset = (MhAsset)piece->item});
            memmove(piece, piece + 1, (pieces.count - number) * sizeof *piece);
            pieces.count--;
        } else {
            bool wear = changes[i].action == WEAR;
            for (uint32_t n = 0; wear && n < pieces.count; n++) {
                pieces.items[n].worn &= pieces.items[n].slot != piece->slot;
            }
            piece->worn = wear;
            describe(t, entity[i], number, *piece);
        }
        mh_put_row(t, Wardrobes, account[i].player, (Wardrobe){pieces});
        dress(t, entity[i], pieces);
    }
}

// A player whose entity was despawned comes back with a new one.
MH_SYSTEM(redress, MH_HANDLE(MhJoined, joins), MH_ENTITIES(entity), MH_READS_TABLE(Wardrobes)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        dress(t, entity[i], pieces_of(t, joins[i].player));
    }
}
