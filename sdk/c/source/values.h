// ---- Values

MH_INLINE_ void mh_set_text_(char *field, size_t capacity, const char *text) {
    size_t length = 0;
    while (length < capacity && text[length]) {
        length++;
    }
    while (length > 0 && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    memmove(field, text, length);
    memset(field + length, 0, capacity - length);
}

/// Fills a text field with as many whole characters of a string as fit.
#define mh_set_text(field, text)                                        \
    do {                                                                \
        static_assert(MH_IS_ARRAY_(field), "expected a char[N] field"); \
        mh_set_text_(field, sizeof(field), text);                       \
    } while (0)

/// The two arguments that print a text field with "%.*s". A full one has no closing zero.
#define MH_TEXT(field) (int)sizeof(field), (field)

MH_INLINE_ uint64_t mh_hash_(const char *id) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *at = id; *at; at++) {
        hash = (hash ^ (uint8_t)*at) * 0x100000001b3;
    }
    return *id ? hash : 0;
}

/// The reference of type R for an id, as in mh_asset_of(MhTagId, "Undead"). Unlike MH_ASSET, it
/// works anywhere and checks nothing.
#define mh_asset_of(R, id) ((R)mh_hash_(id))

/// A handle as the host's messages spell it, such as "14v1". The string lasts until the batch ends.
MH_INLINE_ const char *mh_entity_text(MhTick *t, MhEntity entity) {
    if (entity == MH_NOBODY) {
        return "nobody";
    }
    const size_t size = sizeof "4294967295v4294967295";
    char *text = (char *)mh_take_(t, size, 1);
    uint32_t index = (uint32_t)entity, generation = (uint32_t)(entity >> 32);
    if (entity >> 63) {
        snprintf(text, size, "new#%" PRIu32, index);
    } else {
        snprintf(text, size, "%" PRIu32 "v%" PRIu32, index, generation);
    }
    return text;
}

/// An MhOptional that holds a number.
MH_INLINE_ MhOptional mh_given(double value) {
    return (MhOptional){value, true};
}

/// Whether a component came, rather than went.
MH_INLINE_ bool mh_gained(MhReason reason) {
    return reason == MH_REASON_SPAWN || reason == MH_REASON_LOAD || reason == MH_REASON_ATTACH;
}

// ---- Random numbers

/// A stream that depends only on the world's seed, the tick, the system and a key. Asking for the
/// same key again starts the same stream again, so keep it in a variable.
typedef struct MhRandom {
    uint64_t state_;
} MhRandom;

// SplitMix64's finaliser.
MH_INLINE_ uint64_t mh_mix_(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/// An entity's stream for this run of the system, or the system's own for MH_NOBODY.
MH_INLINE_ MhRandom mh_random(const MhTick *t, MhEntity entity) {
    return (MhRandom){t->frame_->seed ^ mh_mix_(entity)};
}

/// The stream of the event in a row, which differs even between events for one entity.
MH_INLINE_ MhRandom mh_event_random(const MhTick *t, uint32_t row) {
    return (MhRandom){t->frame_->seed ^ mh_mix_((uint64_t)t->frame_->first_row + row + 1)};
}

/// The next 64 bits.
MH_INLINE_ uint64_t mh_random_bits(MhRandom *random) {
    random->state_ += 0x9e3779b97f4a7c15;
    return mh_mix_(random->state_);
}

/// A number in [0, 1).
MH_INLINE_ float mh_random_float(MhRandom *random) {
    return (float)(int32_t)(mh_random_bits(random) >> 40) * 0x1p-24F;
}

/// A number in [0, 1).
MH_INLINE_ double mh_random_double(MhRandom *random) {
    return (double)(int64_t)(mh_random_bits(random) >> 11) * 0x1p-53;
}

/// An integer in [0, n), or 0 if n is 0.
MH_INLINE_ uint32_t mh_random_below(MhRandom *random, uint32_t n) {
    return (uint32_t)((mh_random_bits(random) >> 32) * n >> 32);
}

/// A number from low to high.
MH_INLINE_ float mh_random_between(MhRandom *random, float low, float high) {
    return low + (high - low) * mh_random_float(random);
}

/// True with the given probability.
MH_INLINE_ bool mh_random_chance(MhRandom *random, float probability) {
    return mh_random_float(random) < probability;
}
