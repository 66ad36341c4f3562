// The part tables.
#include "fold.h"

MH_STRUCT(Spot, (int32_t, x), (MhString, name));
MH_STRUCT(Stack, (int16_t, count), (MhPosition, at));
MH_LIST(Stacks, Stack);
MH_LIST(Marks, uint16_t);
MH_STRUCT(Chest, (MhString, label), (int64_t, coins, 5), (Stacks, stacks), (Marks, marks), (bool, locked));
MH_STRUCT(Member);

MH_TABLE(Chests,
         Spot,
         Chest,
         MH_READ_ONLY,
         MH_RENAMED_FROM("Boxes"),
         MH_FIELD_RENAMED_FROM(label, "caption"),
         MH_PATH_RENAMED_FROM("stacks.count", "stacks.amount"),
         MH_DISCARD("lid"));
MH_TABLE(Scores, MhString, int64_t);
MH_TABLE(Members, MhPlayerId, Member);
MH_RESOURCE(Ledger, (uint64_t, got), (uint64_t, scanned));

static void fold_chest(uint64_t *sum, const Chest *chest) {
    fold_text(sum, chest->label, strlen(chest->label));
    FOLD(*sum, (uint64_t)chest->coins, chest->stacks.count);
    for (uint32_t i = 0; i < chest->stacks.count; i++) {
        Stack stack = chest->stacks.items[i];
        FOLD(*sum, (uint64_t)stack.count, bits(stack.at.x), bits(stack.at.y), bits(stack.at.z));
    }
    FOLD(*sum, chest->marks.count);
    FOLD_LIST(*sum, chest->marks.items, chest->marks.count);
    FOLD(*sum, chest->locked);
}

static void fold_chests(uint64_t *sum, const ChestsEntry *entries, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        FOLD(*sum, (uint64_t)entries[i].key.x);
        fold_text(sum, entries[i].key.name, strlen(entries[i].key.name));
        fold_chest(sum, &entries[i].row);
    }
}

static void scan(MhTick *t, uint64_t *sum) {
    const Spot zero = {0, ""}, first = {-1, "chéz"};
    uint32_t count;
    const ChestsEntry *chests = mh_scan_rows(t, Chests, &count, .prefix = &zero, .fields = 1);
    fold_chests(sum, chests, count);
    chests = mh_scan_rows(t, Chests, &count, .after = &first, .limit = 3);
    fold_chests(sum, chests, count);
    const MhString start = "an", after = "annb";
    const ScoresEntry *scores =
        mh_scan_rows(t, Scores, &count, .starts_with = &start, .after = &after, .reverse = true);
    for (uint32_t i = 0; i < count; i++) {
        fold_text(sum, scores[i].key, strlen(scores[i].key));
        FOLD(*sum, (uint64_t)scores[i].row);
    }
}

MH_SYSTEM(stock,
          MH_WRITES_TABLE(Chests),
          MH_WRITES_TABLE(Scores),
          MH_WRITES_TABLE(Members),
          MH_WRITE_RESOURCE(Ledger, ledger)) {
    int16_t n = (int16_t)t->number;
    Spot key = {n % 3 - 1, n % 2 ? "chest" : "chéz"};
    Chest chest = {.label = ""};
    present(&ledger->got, mh_get_row(t, Chests, key, &chest));
    char label[64];
    snprintf(label, sizeof label, "%sé", chest.label);
    uint16_t marks[] = {(uint16_t)n, 300};
    mh_append(t, &chest.stacks, (Stack){(int16_t)-n, {0, (float)n, 0}});
    mh_put_row(t, Chests, key, (Chest){label, chest.coins + n, chest.stacks, {marks, 2}, !chest.locked});
    mh_put_row(t, Scores, "ann", n);
    mh_put_row(t, Scores, "anna", -n);
    if (n % 4 == 0) {
        mh_delete_row(t, Scores, "ann");
    }
    mh_put_row(t, Members, mh_asset_of(MhPlayerId, key.name), (Member){});
    if (n == 2) {
        Spot big = {9, "big"};
        Chest full = {};
        for (int i = 0; i < 50000; i++) {
            mh_append(t, &full.marks, (uint16_t)i);
        }
        mh_put_row(t, Chests, big, full);
        mh_get_row(t, Chests, big, &chest);
        FOLD(ledger->got, chest.marks.count);
        mh_delete_row(t, Chests, big);
    }
    const Spot keys[] = {{0, "chest"}, {7, 0}, {-1, "chéz"}};
    const bool *found;
    const Chest *rows = mh_get_row_each(t, Chests, keys, 3, &found);
    for (int i = 0; i < 3; i++) {
        if (present(&ledger->got, found[i])) {
            fold_chest(&ledger->got, &rows[i]);
        }
    }
    scan(t, &ledger->scanned);
}

MH_SYSTEM(audit, MH_BATCH_WRITES_TABLE(Scores), MH_READS_TABLE(Members), MH_WRITE_RESOURCE(Ledger, ledger)) {
    mh_put_row(t, Scores, "cy", mh_count_rows(t, Members));
    int64_t score;
    if (present(&ledger->got, mh_get_row(t, Scores, "cy", &score))) {
        FOLD(ledger->got, (uint64_t)score);
    }
    uint32_t count;
    const MembersEntry *members = mh_scan_rows(t, Members, &count);
    for (uint32_t i = 0; i < count; i++) {
        FOLD(ledger->scanned, members[i].key);
    }
}
