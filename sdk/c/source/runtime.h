// ---- Logging and panics

/// Writes a line to the mod's log, formatted as by printf. What printf prints goes there too.
MH_INLINE_ __attribute__((format(printf, 1, 2))) void mh_log(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

/// Stops the system with a message, formatted as by printf. The host drops its work and reports it.
#define mh_panic(...) mh_panic_(__FILE_NAME__, __LINE__, __VA_ARGS__)

// Line 0 says that `where` is a name and not a file.
MH_INLINE_ __attribute__((noreturn, always_inline, format(printf, 3, 0))) void
mh_report_(const char *where, int line, const char *format, va_list arguments) {
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    for (char *at = message; (at = strchr(at, '\n'));) {
        *at = ' ';
    }
    fprintf(stderr, "panic: %s%s%.0d: %s\n", where, line ? ":" : "", line, message);
    __builtin_trap();
}

static MH_UNUSED_ __attribute__((noreturn, cold, format(printf, 3, 4))) void
mh_panic_(const char *where, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    mh_report_(where, line, format, arguments);
}

#ifdef __wasm__
// These take the place of the libraries' own, so that their failures are panics in every file of the mod.
// NOLINTBEGIN(bugprone-reserved-identifier)
MH_EXTERN_ MH_SHARED_ void
__assert_fail(const char *test, const char *file, int line, MH_UNUSED_ const char *function) {
    mh_panic_(file, line, "assertion failed: %s", test);
}

#if defined(__cplusplus) && __has_include(<__verbose_abort>)
#include <__verbose_abort>
#ifdef _LIBCPP_VERBOSE_ABORT_NOEXCEPT
MH_SHARED_ void std::__libcpp_verbose_abort(const char *format, ...) _LIBCPP_VERBOSE_ABORT_NOEXCEPT {
    va_list arguments;
    va_start(arguments, format);
    mh_report_("libc++", 0, format, arguments);
}
#endif
#endif
// NOLINTEND(bugprone-reserved-identifier)
#endif

// ---- The state of the instance

// Working memory: a block's bytes follow its header.
typedef struct __attribute__((aligned(MH_COLUMN_ALIGNMENT_))) MhBlock_ {
    struct MhBlock_ *outgrown;
    size_t size, used;
} MhBlock_;

/// A system's access to the world, which it knows as `t`. It lasts for one batch.
typedef struct MhTick {
    /// The number of the tick in progress.
    uint64_t number;
    /// The seconds between two runs of the system.
    float delta;
    /// The rows in each column. It is 0 for a system without a query.
    uint32_t rows;

    const MhRawFrame *frame_;
    const struct MhSystem_ *system_;
    const MhEntity *entities_;
    MhBlock_ *scratch_;
    uint64_t next_spawn_;
    uint32_t command_bytes_;
    MhNext next_;
} MhTick;

enum { MH_COMMAND_CAPACITY_ = 64 << 10 };

// There is one of each: a module has one thread, and the host never re-enters it.
MH_SHARED_ MhTick mh_tick_;
MH_SHARED_ uint64_t mh_commands_[MH_COMMAND_CAPACITY_ / sizeof(uint64_t)];

MH_IMPORT_("submit") void mh_host_submit_(const void *records, uint32_t length);
MH_IMPORT_("lookup")
uint32_t mh_host_lookup_(
    const void *request, const void *keys, uint32_t key_count, uint32_t *counts, void *rows, uint32_t capacity);

MH_INLINE_ size_t mh_round_up_(size_t size, size_t multiple) {
    return (size + multiple - 1) & ~(multiple - 1);
}

MH_INLINE_ void *mh_allocate_(size_t size) {
    void *memory = aligned_alloc(MH_COLUMN_ALIGNMENT_, mh_round_up_(size, MH_COLUMN_ALIGNMENT_));
    if (!memory) {
        mh_panic_("modhost.h", 0, "there is no memory for %zu more bytes", size);
    }
    return memory;
}

// A full block is kept until the batch ends, because earlier answers point into it.
MH_INLINE_ void *mh_take_(MhTick *t, size_t count, size_t each) {
    const size_t smallest = 64 << 10, largest = 1 << 30;
    if ((uint64_t)count * each > largest) {
        mh_panic_("modhost.h", 0, "%zu values of %zu bytes are too many for working memory", count, each);
    }
    size_t size = mh_round_up_(count * each, MH_COLUMN_ALIGNMENT_);
    MhBlock_ *block = t->scratch_;
    if (!block || size > block->size - block->used) {
        size_t grown = block ? 2 * block->size : smallest;
        grown = grown > size ? grown : size;
        block = (MhBlock_ *)mh_allocate_(sizeof *block + grown);
        *block = (MhBlock_){t->scratch_, grown, 0};
        t->scratch_ = block;
    }
    block->used += size;
    return (char *)(block + 1) + block->used - size;
}

MH_INLINE_ void mh_reset_scratch_(MhBlock_ *block) {
    while (block->outgrown) {
        MhBlock_ *old = block->outgrown;
        block->outgrown = old->outgrown;
        free(old);
    }
    block->used = 0;
}

MH_INLINE_ void *mh_take_zeros_(MhTick *t, size_t count, size_t each) {
    return memset(mh_take_(t, count, each), 0, count * each);
}

/// Returns `count` zeroed values of type T. They last until the batch ends, and are never freed by hand.
#define mh_scratch(t, T, count) ((T *)mh_take_zeros_(t, count, sizeof(T)))

// ---- Records

MH_INLINE_ void mh_submit_(MhTick *t) {
    if (t->command_bytes_) {
        mh_host_submit_(mh_commands_, t->command_bytes_);
        t->command_bytes_ = 0;
    }
}

MH_INLINE_ __attribute__((always_inline)) void
mh_record_(MhTick *t, uint32_t kind, const void *body, size_t size, const void *tail, size_t tail_size) {
    MhRawHeader header = {kind, (uint32_t)(sizeof header + size + tail_size)};
    uint32_t step = (uint32_t)mh_round_up_(header.size, MH_RECORD_ALIGNMENT_);
    if (step > MH_COMMAND_CAPACITY_) {
        mh_panic_("modhost.h", 0, "a name or value of %zu bytes is too large; make it smaller", tail_size);
    }
    if (__builtin_expect(t->command_bytes_ > MH_COMMAND_CAPACITY_ - step, false)) {
        mh_submit_(t);
    }
    char *at = (char *)mh_commands_ + t->command_bytes_;
    t->command_bytes_ += step;
    memcpy(at, &header, sizeof header);
    memcpy(at + sizeof header, body, size);
    memcpy(at + sizeof header + size, tail, tail_size);
}

// ---- Declarations

// What a mod defines queues itself as the module starts, and is declared when the host asks.
typedef struct MhQueued_ {
    void (*declare)(void);
    struct MhQueued_ *next;
} MhQueued_;

// Each queue may refer to those before it.
enum { MH_TYPES_, MH_VALUES_, MH_SYSTEMS_, MH_QUEUES_ };

MH_SHARED_ struct MhDeclared_ {
    MhQueued_ *first[MH_QUEUES_], *last[MH_QUEUES_];
    uint32_t types, filters, bundles, system_count;
    struct MhSystem_ **systems;
    bool open;
} mh_declared_;

MH_INLINE_ void mh_queue_(int queue, MhQueued_ *entry) {
    MhQueued_ *last = mh_declared_.last[queue];
    *(last ? &last->next : &mh_declared_.first[queue]) = entry;
    mh_declared_.last[queue] = entry;
}

// Is followed by the body of the function that declares `name`.
#define MH_QUEUE_(queue, name)                              \
    static void mh_declare_##name##_(void);                 \
    MH_ON_LOAD_ void mh_queue_##name##_(void) {             \
        static MhQueued_ entry = {mh_declare_##name##_, 0}; \
        mh_queue_(queue, &entry);                           \
    }                                                       \
    static void mh_declare_##name##_(void)

static MH_UNUSED_ __attribute__((noinline)) void
mh_declaration_(uint32_t kind, const void *body, size_t size, const void *tail, size_t tail_size) {
    mh_record_(&mh_tick_, kind, body, size, tail, tail_size);
}

MH_INLINE_ void mh_named_declaration_(uint32_t kind, const void *body, size_t size, const char *name) {
    mh_declaration_(kind, body, size, name, strlen(name));
}
