// ---- Systems

typedef struct MhSystem_ {
    const char *name;
    void (*run)(MhTick *t);
    MhRawDeclareSystem record;
    bool declared;
} MhSystem_;

typedef struct MhGroup_ {
    const char *name;
    bool declared;
} MhGroup_;

MH_INLINE_ void mh_declare_system_(MhSystem_ *system, void (*options)(MhSystem_ *)) {
    options(system);
    mh_named_declaration_(MH_KIND_DECLARE_SYSTEM_, &system->record, sizeof system->record, system->name);
    system->declared = true;
    options(system);
    mh_declared_.systems[mh_declared_.system_count++] = system;
}

MH_INLINE_ void mh_set_trigger_(MhSystem_ *system, MhTrigger trigger) {
    if (system->record.trigger != MH_TRIGGER_TICK) {
        mh_panic_(system->name,
                  0,
                  "a system takes only one of MH_STARTUP, MH_HANDLE, MH_OUTCOME, MH_OWN_OUTCOME, MH_OBSERVE and "
                  "MH_CONDITION; split it in two");
    }
    system->record.trigger = trigger;
}

MH_INLINE_ void mh_narrow_(MhSystem_ *system, MhFilter filter) {
    system->record.filter = system->record.filter ? mh_and((MhFilter)system->record.filter, filter) : filter;
}

MH_INLINE_ void mh_declare_access_(uint32_t type, MhUse use, bool write, bool optional) {
    MhRawDeclareAccess record = {type, use, write, optional};
    mh_declaration_(MH_KIND_DECLARE_ACCESS_, &record, sizeof record, "", 0);
}

MH_INLINE_ void mh_declare_order_(MhRelation relation, const char *other) {
    MhRawDeclareOrder record = {relation};
    mh_named_declaration_(MH_KIND_DECLARE_ORDER_, &record, sizeof record, other);
}

MH_INLINE_ const MhRawSlot *mh_slots_(const MhTick *t) {
    return (const MhRawSlot *)(t->frame_ + 1);
}

#define MH_PARAMETER_(type, name, ...) MH_IF_(name)(, MH_UNUSED_ type *__restrict name)
#define MH_BIND_(type, name, ...) MH_IF_(name)(type *mh_bound_##name = (type *)(uintptr_t)(__VA_ARGS__);)
#define MH_ARGUMENT_(type, name, ...) MH_IF_(name)(, mh_bound_##name)

/// Defines a system, and is followed by its body. That is a function of `MhTick *t` and of the
/// pointers that the items below name, and is called once for each batch of `t->rows` entities.
/// Without columns or a filter, it is called once a tick.
///
///     MH_SYSTEM(fall, MH_WRITE(MhVelocity, velocity), MH_LACKS(Winged)) {
///         for (uint32_t i = 0; i < t->rows; i++) velocity[i].y -= 9.8F * t->delta;
///     }
#define MH_SYSTEM(function, ...)                                                                         \
    /* Not inlined, so that a fault's stack names it. */                                                 \
    static __attribute__((noinline)) void function(MhTick *t MH_EACH_(MH_PARAMETER_, __VA_ARGS__));      \
    static void mh_run_##function##_(MhTick *mh_t_) {                                                    \
        MH_UNUSED_ const MhRawSlot *mh_slot_ = mh_slots_(mh_t_) + (mh_t_->system_->record.subject != 0); \
        MH_EACH_(MH_BIND_, __VA_ARGS__)                                                                  \
        function(mh_t_ MH_EACH_(MH_ARGUMENT_, __VA_ARGS__));                                             \
    }                                                                                                    \
    static void mh_options_of_system_##function##_(MH_UNUSED_ MhSystem_ *mh_self_) {                     \
        MH_EACH_(MH_RUN_OPTION_, __VA_ARGS__)                                                            \
    }                                                                                                    \
    MH_QUEUE_(MH_SYSTEMS_, system_##function) {                                                          \
        static MhSystem_ mh_system_ = {#function, mh_run_##function##_, {}, false};                      \
        mh_declare_system_(&mh_system_, mh_options_of_system_##function##_);                             \
    }                                                                                                    \
    static void function(MH_UNUSED_ MhTick *t MH_EACH_(MH_PARAMETER_, __VA_ARGS__))

/// Defines a group, which systems join with MH_IN. It takes MH_IN, MH_BEFORE, MH_AFTER and MH_NAMED.
#define MH_GROUP(group, ...)                                                    \
    static void mh_options_of_group_##group##_(MH_UNUSED_ MhGroup_ *mh_self_) { \
        MH_EACH_(MH_RUN_OPTION_, __VA_ARGS__)                                   \
    }                                                                           \
    MH_QUEUE_(MH_VALUES_, group_##group) {                                      \
        MhGroup_ mh_group_ = {#group, false};                                   \
        mh_options_of_group_##group##_(&mh_group_);                             \
        mh_named_declaration_(MH_KIND_DECLARE_GROUP_, "", 0, mh_group_.name);   \
        mh_group_.declared = true;                                              \
        mh_options_of_group_##group##_(&mh_group_);                             \
    }                                                                           \
    MH_NEEDS_SEMICOLON_

#define MH_ACCESS_(number, use, write, optional) MH_DETAIL_(mh_declare_access_(number, use, write, optional))
#define MH_COLUMN_(T, write, optional) MH_ACCESS_(mh_component_((T *)0), MH_USE_COLUMN, write, optional)
#define MH_SLOT_(type, name) (type, name, mh_slot_++->data)
#define MH_PRESENT_(name) (const bool, has_##name, mh_slot_[-1].present)
#define MH_FLAGS_(type, name) (type, name, mh_t_->frame_->flags)
#define MH_TRIGGER_(trigger) MH_SETTING_(mh_set_trigger_(mh_self_, trigger))
#define MH_SUBJECT_(type, name, number) \
    (type, name, mh_slots_(mh_t_)->data), MH_SETTING_(mh_self_->record.subject = (number))

/// A column: `const T *name`.
#define MH_READ(T, name) MH_SLOT_(const T, name), MH_COLUMN_(T, false, false)

/// A column whose changes land if the system succeeds: `T *name`.
#define MH_WRITE(T, name) MH_SLOT_(T, name), MH_COLUMN_(T, true, false)

/// MH_READ, but entities without T match too. Their rows are zeros, and `has_name[row]` is false.
#define MH_MAYBE_READ(T, name) MH_SLOT_(const T, name), MH_PRESENT_(name), MH_COLUMN_(T, false, true)

/// MH_WRITE, but entities without T match too. Changes are ignored where `has_name[row]` is false.
#define MH_MAYBE_WRITE(T, name) MH_SLOT_(T, name), MH_PRESENT_(name), MH_COLUMN_(T, true, true)

/// Each row's entity, as from mh_entities: `const MhEntity *name`.
#define MH_ENTITIES(name) (const MhEntity, name, mh_entities(mh_t_))

/// A resource, or settings: `const T *name`.
#define MH_READ_RESOURCE(T, name) \
    MH_SLOT_(const T, name), MH_ACCESS_(mh_resource_((T *)0), MH_USE_RESOURCE, false, false)

/// A resource to change in place: `T *name`.
#define MH_WRITE_RESOURCE(T, name) MH_SLOT_(T, name), MH_ACCESS_(mh_resource_((T *)0), MH_USE_RESOURCE, true, false)

/// Makes the system a handler, with an event in each row: `E *events`. It may change cancellable
/// ones, or call mh_cancel. A handler that writes a column is always serial.
#define MH_HANDLE(E, events) MH_TRIGGER_(MH_TRIGGER_EVENT), MH_SUBJECT_(E, events, mh_event_((E *)0))

#define MH_OUTCOME_(trigger, E, events, cancelled) \
    MH_TRIGGER_(trigger), MH_SUBJECT_(const E, events, mh_event_((E *)0)), MH_FLAGS_(const bool, cancelled)

/// Gives the system events as every handler has left them: `const E *events, const bool *cancelled`.
#define MH_OUTCOME(E, events, cancelled) MH_OUTCOME_(MH_TRIGGER_OUTCOME, E, events, cancelled)

/// MH_OUTCOME for the events that this mod sent.
#define MH_OWN_OUTCOME(E, events, cancelled) MH_OUTCOME_(MH_TRIGGER_OWN_OUTCOME, E, events, cancelled)

/// Tells the system when entities gain or lose a component: `const T *values, const MhReason *reasons`.
#define MH_OBSERVE(T, values, reasons)                                                    \
    MH_TRIGGER_(MH_TRIGGER_OBSERVE), MH_SUBJECT_(const T, values, mh_component_((T *)0)), \
        MH_FLAGS_(const MhReason, reasons)

/// Makes the system the condition that effect files name by `id`. It sets `bool *holds` in the rows
/// where it holds, and may change nothing else.
#define MH_CONDITION(id, holds) MH_NAMED(id), MH_TRIGGER_(MH_TRIGGER_CONDITION), MH_FLAGS_(bool, holds)

/// What the effect's file says to a condition, in each row: `const P *name`.
#define MH_ASKED(P, name) MH_SUBJECT_(const P, name, mh_parameters_((P *)0))

/// Only entities that match a filter.
#define MH_WHERE(filter) MH_SETTING_(mh_narrow_(mh_self_, filter))

/// Only entities that have the component T.
#define MH_HAS(T) MH_WHERE(mh_has(T))

/// Only entities that do not have the component T.
#define MH_LACKS(T) MH_WHERE(mh_lacks(T))

/// Only entities whose component T has changed since the system last ran.
#define MH_CHANGED(T) MH_ACCESS_(mh_component_((T *)0), MH_USE_CHANGED, false, false)

/// Lets the system read any entity's component T with mh_get.
#define MH_LOOKS_UP(T) MH_ACCESS_(mh_component_((T *)0), MH_USE_LOOKUP, false, false)

/// Lets the system call mh_within, mh_nearest and mh_in_box.
#define MH_SPATIAL MH_SETTING_(mh_self_->record.spatial = true)

/// Runs the system only on ticks that are a multiple of this. `t->delta` grows to match.
#define MH_EVERY(ticks) MH_SETTING_(mh_self_->record.every = (ticks))

/// Runs the system only on the world's first tick.
#define MH_STARTUP MH_TRIGGER_(MH_TRIGGER_STARTUP)

/// Gives the system one row at a time, and lets it see its own commands at once.
#define MH_SERIAL MH_SETTING_(mh_self_->record.serial = true)

/// Lets the host split the system's rows among several instances of the mod.
#define MH_PARALLEL MH_SETTING_(mh_self_->record.parallel = true)

/// Cancels a handler's events if it faults, or if its mod is quarantined.
#define MH_FAIL_CLOSED MH_SETTING_(mh_self_->record.fail_closed = true)

/// Puts a system or group inside a group, named "work", "acme:core/work" or "host/Late".
#define MH_IN(group) MH_DETAIL_(mh_declare_order_(MH_RELATION_IN, group))

/// Runs a system or group before another, which then sees its writes and commands.
#define MH_BEFORE(other) MH_DETAIL_(mh_declare_order_(MH_RELATION_BEFORE, other))

/// Runs a system or group after another, whose writes and commands it then sees.
#define MH_AFTER(other) MH_DETAIL_(mh_declare_order_(MH_RELATION_AFTER, other))

/// Converts seconds to ticks as effects do: to the nearest millisecond, but at least one if they are positive, and
/// then up to whole ticks. It gives at most UINT32_MAX.
MH_INLINE_ uint32_t mh_ticks(const MhTick *t, double seconds) {
    if (!(seconds > 0)) {
        return 0;
    }
    double rate = __builtin_round(__builtin_fmax(t->system_->record.every, 1) / t->delta);
    double milliseconds = __builtin_fmax(__builtin_round(seconds * 1000), 1);
    return (uint32_t)__builtin_fmin(__builtin_ceil(milliseconds * rate / 1000), UINT32_MAX);
}

/// Skips the batches after this one, until the system next runs. What was done is kept.
MH_INLINE_ void mh_stop(MhTick *t) {
    t->next_ = MH_NEXT_STOP;
}

/// Cancels the cancellable event in a row.
MH_INLINE_ void mh_cancel(MhTick *t, uint32_t row) {
    if (t->system_->record.trigger != MH_TRIGGER_EVENT) {
        mh_panic_(t->system_->name, 0, "mh_cancel is for handlers; give the system MH_HANDLE");
    }
    if (row >= t->rows) {
        mh_panic_(t->system_->name, 0, "mh_cancel was given row %u of %u; rows count from 0", row, t->rows);
    }
    ((bool *)(uintptr_t)t->frame_->flags)[row] = true;
}

// ---- What the host calls

MH_EXPORT_(MH_EXPORT_DECLARE_) uint32_t modhost_v1_declare(MH_UNUSED_ uint32_t zero) {
    // Output that waited for a full buffer would be lost with the instance.
    setvbuf(stdout, 0, _IOLBF, 0);
    size_t systems = 1;
    for (const MhQueued_ *entry = mh_declared_.first[MH_SYSTEMS_]; entry; entry = entry->next) {
        systems++;
    }
    mh_declared_.systems = (MhSystem_ **)mh_allocate_(systems * sizeof(MhSystem_ *));
    mh_take_(&mh_tick_, 1, 1); // the first block of scratch
    mh_declared_.open = true;
    for (int queue = 0; queue < MH_QUEUES_; queue++) {
        for (const MhQueued_ *entry = mh_declared_.first[queue]; entry; entry = entry->next) {
            entry->declare();
        }
    }
    const MhRawDeclareResidence residence = {false}; // C lets a const column be written, with only a warning
    mh_declaration_(MH_KIND_DECLARE_RESIDENCE_, &residence, sizeof residence, "", 0);
    mh_declared_.open = false;
    mh_submit_(&mh_tick_);
    return 0;
}

MH_EXPORT_(MH_EXPORT_RESERVE_) void *modhost_v1_reserve(uint32_t size) {
    static void *buffer;
    static size_t capacity;
    if (size > capacity) {
        free(buffer);
        capacity = size + size / 4;
        buffer = mh_allocate_(capacity);
    }
    return buffer;
}

MH_EXPORT_(MH_EXPORT_RUN_) uint32_t modhost_v1_run(const MhRawFrame *frame) {
    MhTick *t = &mh_tick_;
    const MhSystem_ *system = mh_declared_.systems[frame->system - 1];
    mh_reset_scratch_(t->scratch_);
    *t = (MhTick){
        frame->tick, frame->delta, frame->rows, frame, system, 0, t->scratch_, frame->next_spawn, 0, MH_NEXT_CONTINUE};
    system->run(t);
    mh_submit_(t);
    return t->next_;
}
