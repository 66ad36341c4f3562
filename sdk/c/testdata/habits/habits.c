// What the conformance mod leaves out. Each system logs what it saw.
#include "modhost.h"

#include <math.h>

typedef enum Mood : uint8_t { CALM, ANGRY } Mood;

MH_STRUCT(Pocket, (uint8_t, size, 3), (MhEntity[2], keys));
MH_COMPONENT(Pack,
             (char[8], label, "new"),
             (Mood, mood, ANGRY),
             (Pocket[2], pockets),
             (int16_t[2][3], grid, {{1, 2, 3}, {4, 5, 6}}),
             (char[2][4], names, {"ab", "cd"}),
             (MhVec3, home, {0, 64, 0}),
             (MhStatId, stat));
MH_BUNDLE(camper, (Pack), (MhLiving), (MhPosition, {.y = 2}));
MH_FILTER(campers, mh_has(Pack));
MH_ASSET(MhStatId, health, "Health");

MH_SYSTEM(arrive, MH_STARTUP) {
    MhEntity e = mh_spawn(t, camper);
    mh_log("handles: %s %s", mh_entity_text(t, MH_NOBODY), mh_entity_text(t, e));

    Pack pack = mh_default(Pack);
    mh_set_text(pack.label, "1234567é");
    mh_log("cut: %.*s", MH_TEXT(pack.label));
    mh_set_text(pack.label, "123456é9");
    mh_log("full: %.*s", MH_TEXT(pack.label));

    double *root = (double *)malloc(sizeof *root);
    *root = pow(2, 0.5 * (double)t->number);
    printf("libc: %.4f", *root);
    printf("\n");
    free(root);
}

MH_SYSTEM(ask_singly, MH_ENTITIES(e), MH_READ(Pack, pack), MH_EVERY(2), MH_SPATIAL) {
    mh_log("defaults: %.*s %d %d %d %s %g",
           MH_TEXT(pack->label),
           pack->mood,
           pack->pockets[1].size,
           pack->grid[1][2],
           pack->names[1],
           pack->home.y);

    MhStatValue value;
    if (mh_read_stat(t, e[0], health, &value)) {
        mh_log("stat: %s %g", mh_asset_name(t, health), value.value);
    }
    uint32_t within, nearest;
    const MhFound *near = mh_within(t, (MhPosition){0, 0, 0}, 3, campers, &within);
    mh_nearest(t, (MhPosition){0, 0, 0}, 5, 1, campers, &nearest);
    const MhBounds boxes[] = {{{0, 3, 0}, {1, 4, 1}}, {{0, 0, 0}, {2, 2, 2}}};
    const uint32_t *starts;
    mh_in_box_each(t, boxes, 2, campers, &starts);
    mh_log("near: %u %g %u %u %u", within, near->distance_squared, nearest, starts[1], starts[2]);
}

// Outgrows the working memory in its first run, and should then stay where it is.
MH_SYSTEM(hoard) {
    const uint32_t *first = 0;
    bool intact = true;
    for (uint32_t i = 1; i <= 40; i++) {
        uint32_t *block = mh_scratch(t, uint32_t, 10000);
        intact = intact && block[9999] == 0;
        block[9999] = i;
        first = first ? first : block;
    }
    mh_log("intact: %d", intact && first[9999] == 1);
    mh_log("scratch: %p", (const void *)first);
}

MH_SYSTEM(measure, MH_STARTUP) {
    const MhPosition from = {1, 1, 1}, to = {4, 5, 1};
    MhVec3 way = mh_vec3_sub(mh_vec3_as(MhVec3, to), mh_vec3_as(MhVec3, from));
    MhVec3 across = mh_vec3_cross(mh_vec3_add(way, way), (MhVec3){0, -0.5F, 0});
    MhVelocity step = mh_vec3_as(MhVelocity, mh_vec3_with_length(way, 2.5F));
    mh_log("vectors: %g %g (%g %g %g) (%g %g %g) %g",
           mh_vec3_length(way),
           mh_vec3_dot(way, way),
           fabsf(across.x),
           across.y,
           across.z,
           step.x,
           step.y,
           step.z,
           mh_vec3_with_length((MhVec3){0, 0, 0}, 1).x);

    // Every remainder of four floats, with a row beyond that must stay as it is.
    bool same = true;
    for (uint32_t rows = 0; rows < 9; rows++) {
        MhPosition fast[9], plain[9];
        MhVelocity by[9];
        for (uint32_t i = 0; i < 9; i++) {
            float x = (float)(i + 1) / 3, delta = i < rows ? t->delta : 0;
            fast[i] = (MhPosition){x, -x, 7};
            by[i] = (MhVelocity){0.1F, x, x * x};
            plain[i] = (MhPosition){x + by[i].x * delta, -x + by[i].y * delta, 7 + by[i].z * delta};
        }
        mh_add_scaled(fast, by, rows, t->delta);
        same = same && memcmp(fast, plain, sizeof fast) == 0;
    }
    mh_log("columns: %d", same);
}
