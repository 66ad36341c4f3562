// ---- Assets, filters and bundles. Each macro defines a variable, which is set before any system runs.

MH_INLINE_ void mh_declare_asset_(const char *kind, const char *id) {
    MhRawDeclareAsset record;
    mh_set_text(record.kind, kind);
    mh_named_declaration_(MH_KIND_DECLARE_ASSET_, &record, sizeof record, id);
}

/// Defines a reference of type R to an asset. If the asset is missing, the mod does not load.
///
///     MH_ASSET(MhEffectId, poison, "Poison");
#define MH_ASSET(R, name, id)                                 \
    static R name;                                            \
    MH_ON_LOAD_ void mh_hash_##name##_(void) {                \
        (name) = mh_asset_of(R, id);                          \
    }                                                         \
    MH_QUEUE_(MH_VALUES_, asset_##name) {                     \
        mh_declare_asset_(mh_shape_(&(name)).asset_kind, id); \
    }                                                         \
    MH_NEEDS_SEMICOLON_

MH_INLINE_ MhFilter mh_filter_(MhFilterOp op, uint32_t a, uint32_t b) {
    if (!mh_declared_.open) {
        mh_panic_(
            "modhost.h", 0, "a filter cannot be made while the mod runs; define it with MH_FILTER, outside functions");
    }
    MhRawDeclareFilter record = {a, b, op};
    mh_declaration_(MH_KIND_DECLARE_FILTER_, &record, sizeof record, "", 0);
    return (MhFilter)++mh_declared_.filters;
}

/// Matches the entities that have the component T.
#define mh_has(T) mh_filter_(MH_FILTER_OP_HAS, mh_component_((T *)0), 0)

/// Matches the entities that do not have the component T.
#define mh_lacks(T) mh_not(mh_has(T))

/// Matches the entities that a filter does not.
MH_INLINE_ MhFilter mh_not(MhFilter filter) {
    return mh_filter_(MH_FILTER_OP_NOT, filter, 0);
}

/// Matches the entities that both filters match.
MH_INLINE_ MhFilter mh_and(MhFilter a, MhFilter b) {
    return mh_filter_(MH_FILTER_OP_AND, a, b);
}

/// Matches the entities that either filter matches.
MH_INLINE_ MhFilter mh_or(MhFilter a, MhFilter b) {
    return mh_filter_(MH_FILTER_OP_OR, a, b);
}

/// Defines a filter, for look-ups and MH_WHERE.
///
///     MH_FILTER(victims, mh_and(mh_has(MhLiving), mh_lacks(MhDead)));
#define MH_FILTER(name, filter)            \
    static MhFilter name;                  \
    MH_QUEUE_(MH_VALUES_, filter_##name) { \
        (name) = (filter);                 \
    }                                      \
    MH_NEEDS_SEMICOLON_

#define MH_BUNDLE_VALUE_(T, ...)                                                                                       \
    {                                                                                                                  \
        MhRawDeclareBundleValue mh_record_of_ = {mh_component_((T *)0)};                                               \
        T mh_value_ = MH_UNLESS_(__VA_ARGS__)(mh_default(T)) __VA_ARGS__;                                              \
        mh_declaration_(MH_KIND_DECLARE_BUNDLE_VALUE_, &mh_record_of_, sizeof mh_record_of_, &mh_value_, MH_SIZE_(T)); \
    }

/// Defines a bundle. Each component is (T) for mh_default(T), or (T, value).
///
///     MH_BUNDLE(scout, (MhLiving), (MhPosition, {.y = 64}));
#define MH_BUNDLE(name, ...)                                    \
    static MhBundle name;                                       \
    MH_QUEUE_(MH_VALUES_, bundle_##name) {                      \
        mh_declaration_(MH_KIND_DECLARE_BUNDLE_, "", 0, "", 0); \
        MH_EACH_(MH_BUNDLE_VALUE_, __VA_ARGS__)                 \
        (name) = (MhBundle)++mh_declared_.bundles;              \
    }                                                           \
    MH_NEEDS_SEMICOLON_
