// ---- Clients

// The options that give a type an audience have `sent` in their first place.
#define MH_AUDIENCE_(to, fits, message) (sent, , static_assert(fits, message); mh_self_->audience = (to);)

/// Sends a component or an event to the clients that see its entity. Every client gets such a
/// resource, settings, or event for the world.
#define MH_TO_VIEWERS                                   \
    MH_AUDIENCE_(MH_AUDIENCE_VIEWERS,                   \
                 !MH_IS_(ASSET) && !MH_IS_(PARAMETERS), \
                 "clients receive only components, resources, settings and events")

/// Sends a component or an event only to the client of the player who owns its entity.
#define MH_TO_OWNER \
    MH_AUDIENCE_(MH_AUDIENCE_OWNER, MH_IS_(COMPONENT) || MH_IS_(EVENT), "only a component or an event has an owner")

/// Lets clients send an event, which then comes from their player's entity.
#define MH_FROM_CLIENTS \
    MH_SETTING_(static_assert(MH_IS_(EVENT), "clients can send only events"); mh_self_->from_clients = true)

MH_INLINE_ void mh_declare_wire_(const char *field, double precision, MhSecrecy secrecy) {
    char path[512];
    size_t length = 0;
    for (; *field && length + 1 < sizeof path; field++) {
        if (*field != ']' && *field != ' ') {
            path[length++] = (char)(*field == '[' ? '.' : *field);
        }
    }
    MhRawDeclareWire record = {precision, secrecy};
    mh_declaration_(MH_KIND_DECLARE_WIRE_, &record, sizeof record, path, length);
}

#define MH_WIRE_(field, precision, secrecy) \
    MH_DETAIL_((void)offsetof(MhSelf_, field), mh_declare_wire_(#field, precision, secrecy))

/// Rounds the floats in a field or nested struct for clients, as in MH_PRECISION(home.y, 0.01).
#define MH_PRECISION(field, step) MH_WIRE_(field, step, MH_SECRECY_NONE)

/// Sends a field or nested struct only to the entity's owner.
#define MH_OWNER_ONLY(field) MH_WIRE_(field, 0, MH_SECRECY_OWNER)

/// Sends a field or nested struct to no client, and lets none set it.
#define MH_SERVER_ONLY(field) MH_WIRE_(field, 0, MH_SECRECY_SERVER)

#define MH_HAS_AUDIENCE_(mark, name, ...) MH_UNLESS_(name)(mark)

// mh_sent_ compiles only for a type that has an audience.
MH_OTHERWISE_(void, mh_sent_, "no client receives this type; give it MH_TO_VIEWERS or MH_TO_OWNER")
#define MH_MARK_IF_SENT_(T, ...) \
    MH_IF_(MH_EACH_(MH_HAS_AUDIENCE_, __VA_ARGS__))(MH_OVERLOAD_ void mh_sent_(MH_UNUSED_ T *type){})

#define MH_SENT_NUMBER_(number_of, T) (mh_sent_((T *)0), number_of((T *)0))

MH_INLINE_ void mh_tell_(MhTick *t, MhEntity player, MhEntity about, uint32_t type, const void *event, size_t size) {
    MhRawTell body = {player, about, type};
    mh_record_(t, MH_KIND_TELL_, &body, sizeof body, event, size);
}

MH_INLINE_ void mh_show_(
    MhTick *t, MhEntity player, MhEntity entity, uint32_t type, MhShowing showing, const void *value, size_t size) {
    MhRawShow body = {player, entity, type, showing};
    mh_record_(t, MH_KIND_SHOW_, &body, sizeof body, value, size);
}

#ifdef __cplusplus
#define MH_AUTO_ auto
#else
#define MH_AUTO_ __auto_type
#endif

/// mh_tell(t, player, about, event) sends an event to one player's client, and to no handler. It is
/// about an entity that they see, or MH_NOBODY.
#define mh_tell(t, player, about, ...)                              \
    do {                                                            \
        MH_AUTO_ mh_value_ = (__VA_ARGS__);                         \
        mh_tell_(t,                                                 \
                 player,                                            \
                 about,                                             \
                 MH_SENT_NUMBER_(mh_event_, __typeof__(mh_value_)), \
                 &mh_value_,                                        \
                 MH_SIZE_(__typeof__(mh_value_)));                  \
    } while (0)

/// mh_show(t, player, entity, value) makes one player see this value of a component, until mh_show_truth.
#define mh_show(t, player, entity, ...)                                 \
    do {                                                                \
        MH_AUTO_ mh_value_ = (__VA_ARGS__);                             \
        mh_show_(t,                                                     \
                 player,                                                \
                 entity,                                                \
                 MH_SENT_NUMBER_(mh_component_, __typeof__(mh_value_)), \
                 MH_SHOWING_VALUE,                                      \
                 &mh_value_,                                            \
                 MH_SIZE_(__typeof__(mh_value_)));                      \
    } while (0)

/// Makes one player see an entity without its component T, until mh_show_truth.
#define mh_hide(t, player, entity, T) \
    mh_show_(t, player, entity, MH_SENT_NUMBER_(mh_component_, T), MH_SHOWING_NOTHING, "", 0)

/// Undoes mh_show and mh_hide for the component T.
#define mh_show_truth(t, player, entity, T) \
    mh_show_(t, player, entity, MH_SENT_NUMBER_(mh_component_, T), MH_SHOWING_TRUTH, "", 0)
