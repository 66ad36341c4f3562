// ---- Types

typedef struct MhType_ {
    const char *name;
    uint32_t number, size;
    MhAudience audience;
    bool read_only, cancellable, from_clients, unsaved, declared;
    MhQueued_ entry;
} MhType_;

// Each file that sees a type's definition registers it, and the first one counts.
static MH_UNUSED_ __attribute__((noinline)) void
mh_register_type_(MhType_ *type, const char *name, size_t size, void (*options)(MhType_ *), void (*declare)(void)) {
    MhType_ seen = {name,
                    mh_declared_.types + 1,
                    (uint32_t)size,
                    MH_AUDIENCE_NOBODY,
                    false,
                    false,
                    false,
                    false,
                    false,
                    {declare, 0}};
    options(&seen);
    if (!type->number) {
        *type = seen;
        mh_declared_.types++;
        mh_queue_(MH_TYPES_, &type->entry);
    } else if (type->size != size || strcmp(type->name, seen.name) != 0) {
        mh_panic_(name, 0, "two files define this type differently; define it once, in a header");
    }
}

static MH_UNUSED_ __attribute__((noinline)) void mh_declare_type_(MhType_ *type, MhRole role, MhShape_ shape) {
    MhRawDeclareType record = {type->size, role, type->read_only, type->cancellable};
    mh_named_declaration_(MH_KIND_DECLARE_TYPE_, &record, sizeof record, type->name);
    shape.declare_fields("", 0);
    void *value = mh_take_zeros_(&mh_tick_, 1, type->size);
    shape.set_defaults(value);
    mh_declaration_(MH_KIND_DECLARE_DEFAULT_, "", 0, value, type->size);
    MhRawDeclareHandling handling = {type->audience, type->from_clients, type->unsaved};
    mh_declaration_(MH_KIND_DECLARE_HANDLING_, &handling, sizeof handling, "", 0);
    type->declared = true;
}

MH_INLINE_ void mh_declare_rename_(const char *field, const char *former) {
    MhRawDeclareRename record;
    mh_set_text(record.former, former);
    mh_named_declaration_(MH_KIND_DECLARE_RENAME_, &record, sizeof record, field);
}

// These return a type's number, and refuse to compile for a type of another role.
MH_OTHERWISE_(uint32_t, mh_component_, "this type is not a component; define it with MH_COMPONENT")
MH_OTHERWISE_(uint32_t, mh_event_, "this type is not an event; define it with MH_EVENT")
MH_OTHERWISE_(uint32_t, mh_resource_, "this type is not a resource; define it with MH_RESOURCE or MH_SETTINGS")
MH_OTHERWISE_(uint32_t, mh_parameters_, "this type is not a condition's parameters; define it with MH_PARAMETERS")
MH_OTHERWISE_(uint32_t, mh_asset_kind_, "this type is not a kind of asset; define it with MH_ASSET_KIND")

// The host's types have other definitions of these two.
#define MH_REGISTERS_ MH_ON_LOAD_
#define MH_NOTE_USE_(registrar)

#define MH_TYPE_(T, role, number_of, ...)                                                                  \
    MH_DESCRIBE_(T, __VA_ARGS__)                                                                           \
    MH_MARK_IF_SENT_(T, __VA_ARGS__)                                                                       \
    MH_INLINE_ void mh_options_of_##T##_(MH_UNUSED_ MhType_ *mh_self_) {                                   \
        typedef T MhSelf_ MH_UNUSED_;                                                                      \
        enum { mh_role_ = (role) };                                                                        \
        MH_EACH_(MH_RUN_OPTION_, __VA_ARGS__)                                                              \
    }                                                                                                      \
    MH_INLINE_ void mh_declare_type_##T##_(void) {                                                         \
        mh_declare_type_(&mh_type_##T##_, role, mh_shape_((T *)0));                                        \
        mh_options_of_##T##_(&mh_type_##T##_);                                                             \
    }                                                                                                      \
    MH_REGISTERS_ void mh_register_##T##_(void) {                                                          \
        mh_register_type_(&mh_type_##T##_, #T, MH_SIZE_(T), mh_options_of_##T##_, mh_declare_type_##T##_); \
    }                                                                                                      \
    MH_OVERLOAD_ uint32_t number_of(MH_UNUSED_ T *type) {                                                  \
        MH_NOTE_USE_(mh_register_##T##_)                                                                   \
        return mh_type_##T##_.number;                                                                      \
    }

#define MH_IS_(role) ((int)mh_role_ == (int)MH_ROLE_##role)

#define MH_TYPE_STATE_(T) MH_SHARED_ MhType_ mh_type_##T##_;

#define MH_AS_COMPONENT_(T, ...)                                                           \
    MH_TYPE_STATE_(T)                                                                      \
    MH_TYPE_(T, MH_ROLE_COMPONENT, mh_component_, __VA_ARGS__)                             \
    MH_OVERLOAD_ void mh_add(MhTick *t, MhEntity entity, T value) {                        \
        mh_typed_(t, MH_KIND_ADD_, entity, mh_component_(&value), 0, &value, MH_SIZE_(T)); \
    }                                                                                      \
    MH_OVERLOAD_ void mh_put(MhTick *t, MhEntity entity, T value) {                        \
        mh_typed_(t, MH_KIND_PUT_, entity, mh_component_(&value), 0, &value, MH_SIZE_(T)); \
    }                                                                                      \
    MH_OVERLOAD_ bool mh_get(MhTick *t, MhEntity entity, T *value) {                       \
        uint32_t type = mh_component_(value);                                              \
        return mh_ask_one_(t, MH_REQUEST_(MH_KIND_GET_, type), &entity, value);            \
    }                                                                                      \
    MH_NEEDS_SEMICOLON_

#define MH_AS_EVENT_(T, ...)                                                            \
    MH_TYPE_STATE_(T)                                                                   \
    MH_TYPE_(T, MH_ROLE_EVENT, mh_event_, __VA_ARGS__)                                  \
    MH_OVERLOAD_ void mh_send_after(MhTick *t, uint32_t ticks, MhEntity to, T event) {  \
        mh_typed_(t, MH_KIND_SEND_, to, mh_event_(&event), ticks, &event, MH_SIZE_(T)); \
    }                                                                                   \
    MH_OVERLOAD_ void mh_send(MhTick *t, MhEntity to, T event) {                        \
        mh_send_after(t, 0, to, event);                                                 \
    }                                                                                   \
    MH_NEEDS_SEMICOLON_

#define MH_AS_DATA_(T, role, number_of, ...)  \
    MH_TYPE_STATE_(T)                         \
    MH_TYPE_(T, role, number_of, __VA_ARGS__) \
    MH_NEEDS_SEMICOLON_

#define MH_AS_RESOURCE_(T, ...) MH_AS_DATA_(T, MH_ROLE_RESOURCE, mh_resource_, __VA_ARGS__)
#define MH_AS_SETTINGS_(T, ...) MH_AS_DATA_(T, MH_ROLE_SETTINGS, mh_resource_, __VA_ARGS__)
#define MH_AS_PARAMETERS_(T, ...) MH_AS_DATA_(T, MH_ROLE_PARAMETERS, mh_parameters_, __VA_ARGS__)

/// Defines the struct T, from fields as in MH_STRUCT and the options below, as data on entities.
/// Without fields it is a marker. It also defines:
///
///     void mh_add(t, entity, T value)   gives an entity the component, unless it has it
///     void mh_put(t, entity, T value)   gives it the component, or replaces its value
///     bool mh_get(t, entity, T *value)  reads it; the system needs it as a column, or MH_LOOKS_UP
#define MH_COMPONENT(T, ...)   \
    MH_DEFINE_(T, __VA_ARGS__) \
    MH_AS_COMPONENT_(T, __VA_ARGS__)

/// Defines a message to an entity, or with MH_NOBODY to the world. It also defines:
///
///     void mh_send(t, to, T event)               handled when this stage's commands have landed
///     void mh_send_after(t, ticks, to, T event)  handled that many ticks from now
#define MH_EVENT(T, ...)       \
    MH_DEFINE_(T, __VA_ARGS__) \
    MH_AS_EVENT_(T, __VA_ARGS__)

/// Defines one value for the whole world.
#define MH_RESOURCE(T, ...)    \
    MH_DEFINE_(T, __VA_ARGS__) \
    MH_AS_RESOURCE_(T, __VA_ARGS__)

/// Defines a resource that the operator fills in, and that no system writes.
#define MH_SETTINGS(T, ...)    \
    MH_DEFINE_(T, __VA_ARGS__) \
    MH_AS_SETTINGS_(T, __VA_ARGS__)

/// Defines what an effect's file may say to a condition.
#define MH_PARAMETERS(T, ...)  \
    MH_DEFINE_(T, __VA_ARGS__) \
    MH_AS_PARAMETERS_(T, __VA_ARGS__)

#define MH_READ_ASSET_(T, Key)                                                                         \
    MH_OVERLOAD_ bool mh_read_asset(MhTick *t, Key asset, T *value) {                                  \
        return mh_ask_one_(t, MH_REQUEST_(MH_KIND_READ_ASSET_, mh_type_##T##_.number), &asset, value); \
    }                                                                                                  \
    MH_OVERLOAD_ const void *mh_keys_for_(MH_UNUSED_ T *type, const Key *assets) {                     \
        return assets;                                                                                 \
    }

/// Defines T##Ref, which refers to an asset of the kind T. MH_ASSET_KIND does so too: this is for
/// kinds that refer to each other, which MH_REFERRED_ASSET_KIND then defines.
#define MH_ASSET_REFERENCE(T)                                    \
    typedef enum T##Ref : uint64_t{MH_NO_##T} T##Ref;            \
    MH_TYPE_STATE_(T)                                            \
    MH_SCALAR_(T##Ref, MH_FIELD_KIND_ASSET, mh_type_##T##_.name) \
    MH_NEEDS_SEMICOLON_

/// MH_ASSET_KIND for a kind that has had its MH_ASSET_REFERENCE.
#define MH_REFERRED_ASSET_KIND(T, ...)                      \
    MH_DEFINE_(T, __VA_ARGS__)                              \
    MH_TYPE_(T, MH_ROLE_ASSET, mh_asset_kind_, __VA_ARGS__) \
    MH_READ_ASSET_(T, T##Ref)                               \
    MH_READ_ASSET_(T, MhAsset)                              \
    MH_NEEDS_SEMICOLON_

/// Defines a kind of asset, to which any mod can add JSON files, and its reference: LootRef for
/// Loot. It also defines:
///
///     bool mh_read_asset(t, asset, T *value)  for such a reference, or an MhAsset
#define MH_ASSET_KIND(T, ...) \
    MH_ASSET_REFERENCE(T);    \
    MH_REFERRED_ASSET_KIND(T, __VA_ARGS__)

/// The name of a type, system or group, in place of its name in C. "acme:core/Energy" is a
/// dependency's type and "host/Energy" the embedder's: list only the fields that the mod needs.
#define MH_NAMED(text) MH_SETTING_(mh_self_->name = (text))

/// Other mods may read the type, but not write, add, remove or send it.
#define MH_READ_ONLY MH_SETTING_(mh_self_->read_only = true)

/// Handlers may change the event, or cancel it with mh_cancel.
#define MH_CANCELLABLE MH_SETTING_(mh_self_->cancellable = true)

/// Where the files of a kind of asset are, such as "Server/Loot".
#define MH_FOLDER(path) MH_DETAIL_(mh_named_declaration_(MH_KIND_DECLARE_FOLDER_, "", 0, path))

/// The type's former name, from which a reload takes its data.
#define MH_RENAMED_FROM(former) MH_DETAIL_(mh_declare_rename_("", former))

/// A field's former name, as in MH_FIELD_RENAMED_FROM(level, "amount").
#define MH_FIELD_RENAMED_FROM(field, former) \
    MH_DETAIL_((void)offsetof(MhSelf_, field), mh_declare_rename_(#field, former))

/// Lets a reload or a load drop the stored values of a field that has gone, or no longer fits.
#define MH_DISCARD(former) MH_DETAIL_(mh_named_declaration_(MH_KIND_DECLARE_DISCARD_, "", 0, former))

/// The component or resource returns to its default when a save is loaded.
#define MH_UNSAVED                                                                                                     \
    MH_SETTING_(static_assert(MH_IS_(COMPONENT) || MH_IS_(RESOURCE), "only a component or a resource can be unsaved"); \
                mh_self_->unsaved = true)
