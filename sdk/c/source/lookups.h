// ---- Look-ups
//
// Each is a call to the host. The form that ends in _each answers for `key_count` keys at once.
//
//     Answer      For one key                        For each key
//     Yes or no   Returns it                         Returns an array
//     One row     Fills *row, returns whether found  Returns rows, zeros where !(*found)[i]
//     Many rows   Returns *count rows                Returns rows, key i's from (*starts)[i] to (*starts)[i + 1]
//
// `found` may be null. Arrays that are returned last until the batch ends.

typedef struct MhRequest_ {
    uint32_t kind;
    const void *body;
    size_t size;
} MhRequest_;

#define MH_REQUEST_(kind, body) ((MhRequest_){kind, &(body), MH_SIZE_(__typeof__(body))})

// Returns how many rows the whole answer has, which may be more than `capacity`.
MH_INLINE_ uint32_t mh_ask_(MhTick *t,
                            MhRequest_ request,
                            const void *keys,
                            uint32_t key_count,
                            uint32_t *counts,
                            void *rows,
                            uint32_t capacity) {
    if (!key_count) {
        return 0;
    }
    mh_submit_(t); // so that a serial system sees its commands
    // The record is put together in the command buffer, which is empty now and stays so.
    mh_record_(t, request.kind, request.body, request.size, "", 0);
    t->command_bytes_ = 0;
    return mh_host_lookup_(mh_commands_, keys, key_count, counts, rows, capacity);
}

// For yes or no, `row` is null.
MH_INLINE_ bool mh_ask_one_(MhTick *t, MhRequest_ request, const void *key, void *row) {
    uint32_t count = 0;
    mh_ask_(t, request, key, 1, &count, row, row != 0);
    return count != 0;
}

MH_INLINE_ bool *mh_ask_whether_each_(MhTick *t, MhRequest_ request, const void *keys, uint32_t key_count, void *rows) {
    uint32_t *counts = (uint32_t *)mh_take_(t, key_count, sizeof *counts);
    mh_ask_(t, request, keys, key_count, counts, rows, rows ? key_count : 0);
    bool *answers = (bool *)mh_take_(t, key_count, sizeof *answers);
    for (uint32_t i = 0; i < key_count; i++) {
        answers[i] = counts[i] != 0;
    }
    return answers;
}

MH_INLINE_ void *
mh_ask_each_(MhTick *t, MhRequest_ request, const void *keys, uint32_t key_count, size_t row_size, const bool **found) {
    void *rows = mh_take_(t, key_count, row_size);
    const bool *answers = mh_ask_whether_each_(t, request, keys, key_count, rows);
    if (found) {
        *found = answers;
    }
    return rows;
}

// A zero byte follows the rows, which makes a string of text.
MH_INLINE_ void *mh_ask_lists_(
    MhTick *t, MhRequest_ request, const void *keys, uint32_t key_count, size_t row_size, const uint32_t **starts) {
    uint32_t *bounds = (uint32_t *)mh_take_(t, key_count + 1, sizeof *bounds);
    // Offer all the scratch that is left, and take only what the answer fills.
    size_t room = (t->scratch_->size - t->scratch_->used) / row_size;
    void *offered = mh_take_(t, 0, 0);
    uint32_t total = mh_ask_(t, request, keys, key_count, bounds + 1, offered, (uint32_t)room);
    char *rows = (char *)mh_take_(t, total + 1, row_size);
    if (total && rows != offered) {
        mh_ask_(t, request, keys, key_count, bounds + 1, rows, total);
    }
    rows[total * row_size] = 0;
    bounds[0] = 0;
    for (uint32_t i = 0; i < key_count; i++) {
        bounds[i + 1] += bounds[i];
    }
    *starts = bounds;
    return rows;
}

MH_INLINE_ void *mh_ask_list_(MhTick *t, MhRequest_ request, const void *key, size_t row_size, uint32_t *count) {
    const uint32_t *starts;
    void *rows = mh_ask_lists_(t, request, key, 1, row_size, &starts);
    if (count) {
        *count = starts[1];
    }
    return rows;
}

// Get and ReadAsset have just a type's number for a body.
MH_INLINE_ void *mh_ask_typed_each_(
    MhTick *t, uint32_t kind, uint32_t type, const void *keys, uint32_t key_count, size_t size, const bool **found) {
    return mh_ask_each_(t, MH_REQUEST_(kind, type), keys, key_count, size, found);
}

MH_INLINE_ const MhEntity *mh_entity_keys_(const MhEntity *entities) {
    return entities;
}

/// mh_get for many entities. Returns an array of T.
#define mh_get_each(t, entities, key_count, T, found) \
    ((T *)mh_ask_typed_each_(                         \
        t, MH_KIND_GET_, mh_component_((T *)0), mh_entity_keys_(entities), key_count, sizeof(T), found))

/// mh_read_asset for many assets. Returns an array of T.
#define mh_read_asset_each(t, assets, key_count, T, found) \
    ((T *)mh_ask_typed_each_(                              \
        t, MH_KIND_READ_ASSET_, mh_asset_kind_((T *)0), mh_keys_for_((T *)0, assets), key_count, sizeof(T), found))

/// Each row's entity. A system that does not need them is faster for not asking.
MH_INLINE_ const MhEntity *mh_entities(MhTick *t) {
    if (!t->entities_) {
        MhEntity *entities = (MhEntity *)mh_take_(t, t->rows, sizeof *entities);
        uint32_t count;
        mh_ask_(t, (MhRequest_){MH_KIND_BATCH_ENTITIES_, "", 0}, "", t->rows != 0, &count, entities, t->rows);
        t->entities_ = entities;
    }
    return t->entities_;
}

/// Whether an entity exists and matches a filter.
MH_INLINE_ bool mh_matches(MhTick *t, MhEntity entity, MhFilter filter) {
    return mh_ask_one_(t, MH_REQUEST_(MH_KIND_MATCHES_, filter), &entity, 0);
}

/// mh_matches for many entities.
MH_INLINE_ bool *mh_matches_each(MhTick *t, const MhEntity *entities, uint32_t key_count, MhFilter filter) {
    return mh_ask_whether_each_(t, MH_REQUEST_(MH_KIND_MATCHES_, filter), entities, key_count, 0);
}

/// Whether an entity is still in the world. mh_why_gone tells more.
MH_INLINE_ bool mh_exists(MhTick *t, MhEntity entity) {
    return mh_matches(t, entity, MH_ANY);
}

/// Counts the entities that matched a filter when the stage began.
MH_INLINE_ uint32_t mh_count(MhTick *t, MhFilter filter) {
    uint32_t count = 0;
    mh_ask_one_(t, MH_REQUEST_(MH_KIND_COUNT_, filter), "", &count);
    return count;
}

/// Lists the entities that matched a filter when the stage began.
MH_INLINE_ MhEntity *mh_select(MhTick *t, MhFilter filter, uint32_t *count) {
    return (MhEntity *)mh_ask_list_(t, MH_REQUEST_(MH_KIND_SELECT_, filter), "", sizeof(MhEntity), count);
}

/// Finds the entities within a distance of a point. The system needs MH_SPATIAL.
MH_INLINE_ MhFound *mh_within(MhTick *t, MhPosition point, float radius, MhFilter filter, uint32_t *count) {
    MhRawWithin body = {filter, radius};
    return (MhFound *)mh_ask_list_(t, MH_REQUEST_(MH_KIND_WITHIN_, body), &point, sizeof(MhFound), count);
}

/// mh_within for many points.
MH_INLINE_ MhFound *mh_within_each(
    MhTick *t, const MhPosition *points, uint32_t key_count, float radius, MhFilter filter, const uint32_t **starts) {
    MhRawWithin body = {filter, radius};
    return (MhFound *)mh_ask_lists_(t, MH_REQUEST_(MH_KIND_WITHIN_, body), points, key_count, sizeof(MhFound), starts);
}

/// Finds up to `limit` entities within a distance of a point, nearest first. An entity at the point
/// itself counts. The system needs MH_SPATIAL.
MH_INLINE_ MhFound *
mh_nearest(MhTick *t, MhPosition point, uint32_t limit, float radius, MhFilter filter, uint32_t *count) {
    MhRawNearest body = {filter, limit, radius};
    return (MhFound *)mh_ask_list_(t, MH_REQUEST_(MH_KIND_NEAREST_, body), &point, sizeof(MhFound), count);
}

/// mh_nearest for many points.
MH_INLINE_ MhFound *mh_nearest_each(MhTick *t,
                                    const MhPosition *points,
                                    uint32_t key_count,
                                    uint32_t limit,
                                    float radius,
                                    MhFilter filter,
                                    const uint32_t **starts) {
    MhRawNearest body = {filter, limit, radius};
    return (MhFound *)mh_ask_lists_(t, MH_REQUEST_(MH_KIND_NEAREST_, body), points, key_count, sizeof(MhFound), starts);
}

/// Finds the entities inside a box, edges included. The system needs MH_SPATIAL.
MH_INLINE_ MhFound *mh_in_box(MhTick *t, MhBounds box, MhFilter filter, uint32_t *count) {
    return (MhFound *)mh_ask_list_(t, MH_REQUEST_(MH_KIND_IN_BOX_, filter), &box, sizeof(MhFound), count);
}

/// mh_in_box for many boxes.
MH_INLINE_ MhFound *
mh_in_box_each(MhTick *t, const MhBounds *boxes, uint32_t key_count, MhFilter filter, const uint32_t **starts) {
    return (MhFound *)mh_ask_lists_(t, MH_REQUEST_(MH_KIND_IN_BOX_, filter), boxes, key_count, sizeof(MhFound), starts);
}
