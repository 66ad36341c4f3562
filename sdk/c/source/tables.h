// ---- Tables

/// Text of any length in a table's key or row: UTF-8 that ends in a zero byte. Null is empty.
typedef const char *MhString;

// Where a string or list lies in a key or a row. A string's element has no size.
typedef struct MhPlace_ {
    char *name;
    size_t offset;
    MhShape_ element;
} MhPlace_;

typedef struct MhPacker_ {
    size_t size, list_count;
    MhPlace_ *lists;
} MhPacker_;

typedef struct MhTable_ {
    MhType_ type;
    MhPacker_ key, row;
} MhTable_;

// What every MH_LIST is laid out as.
typedef struct MhAnyList_ {
    const void *items;
    uint32_t count;
} MhAnyList_;

MH_SHARED_ struct MhTables_ {
    uint32_t count;
    // The packer that is being described, if any.
    MhPacker_ *describing;
    // The keys or the row of the call in progress.
    char *packing;
    size_t size, capacity;
} mh_tables_;

MH_INLINE_ void *mh_reallocate_(void *memory, size_t size) {
    void *moved = realloc(memory, size);
    if (!moved) {
        mh_panic_("modhost.h", 0, "there is no memory for %zu more bytes", size);
    }
    return moved;
}

static MH_UNUSED_ __attribute__((noinline)) void mh_note_list_(const char *path, size_t offset, MhShape_ element) {
    MhPacker_ *packer = mh_tables_.describing;
    if (!packer) {
        mh_panic_(*path ? path : "a list", 0, "only a table's key or row can hold an MhString or a list; use an array");
    }
    const char *name = *path ? path : "Value";
    size_t size = strlen(name) + 1;
    MhPlace_ place = {(char *)memcpy(mh_allocate_(size), name, size), offset, element};
    packer->lists = (MhPlace_ *)mh_reallocate_(packer->lists, (packer->list_count + 1) * sizeof place);
    packer->lists[packer->list_count++] = place;
}

MH_INLINE_ void mh_note_string_(const char *path, size_t offset) {
    mh_note_list_(path, offset, (MhShape_){0, 0, "", 0, 0});
}

MH_OVERLOAD_ MhShape_ mh_shape_(MH_UNUSED_ MhString *field) {
    return (MhShape_){sizeof(MhString), 0, "", mh_note_string_, 0};
}

/// Defines a list of any length, for a table's row: a struct of `Element *items` and `uint32_t count`.
/// An element is a number, a handle, or a struct from MH_STRUCT without strings or lists. It also defines:
///
///     void mh_append(t, List *list, Element item)  moves the list to memory that lasts until the batch ends
#define MH_LIST(List, Element)                                                                \
    typedef struct List {                                                                     \
        __typeof__(Element) *items MH_ZERO_;                                                  \
        uint32_t count MH_ZERO_;                                                              \
    } List;                                                                                   \
    MH_INLINE_ void mh_note_##List##_(const char *path, size_t offset) {                      \
        mh_note_list_(path, offset, mh_shape_((Element *)0));                                 \
    }                                                                                         \
    MH_OVERLOAD_ MhShape_ mh_shape_(MH_UNUSED_ List *field) {                                 \
        return (MhShape_){sizeof(List), 0, "", mh_note_##List##_, 0};                         \
    }                                                                                         \
    MH_OVERLOAD_ void mh_append(MhTick *t, __typeof__(List) *list, Element item) {            \
        list->items = (Element *)mh_with_room_(t, list->items, list->count, sizeof(Element)); \
        list->items[list->count++] = item;                                                    \
    }                                                                                         \
    MH_NEEDS_SEMICOLON_

// Returns the items with room for one more. The latest thing taken from scratch grows where it is.
MH_INLINE_ void *mh_with_room_(MhTick *t, void *items, size_t count, size_t each) {
    MhBlock_ *block = t->scratch_;
    size_t size = mh_round_up_(count * each, MH_COLUMN_ALIGNMENT_);
    if (size && size <= block->used && items == (char *)(block + 1) + block->used - size) {
        block->used -= size;
    }
    void *room = mh_take_(t, count + 1, each);
    return count && room != items ? memcpy(room, items, count * each) : room;
}

MH_INLINE_ void mh_declare_value_(MhShape_ shape) {
    mh_declare_field_("", shape.kind ? "Value" : "", 0, shape, 0, 0);
}

MH_INLINE_ void mh_declare_packer_(MhPacker_ *packer, MhShape_ shape) {
    packer->size = shape.size;
    mh_tables_.describing = packer;
    mh_declare_value_(shape);
    mh_tables_.describing = 0;
    for (size_t i = 0; i < packer->list_count; i++) {
        const MhPlace_ *list = &packer->lists[i];
        MhRawDeclareList record = {(uint32_t)list->offset, (uint32_t)list->element.size};
        mh_named_declaration_(MH_KIND_DECLARE_LIST_, &record, sizeof record, list->name);
        if (record.size) {
            mh_declare_value_(list->element);
        }
    }
}

// Each file that sees a table's definition declares it, and the first one counts.
static MH_UNUSED_ __attribute__((noinline)) void
mh_declare_table_(MhTable_ *table, const char *name, MhShape_ key, MhShape_ row, void (*options)(MhType_ *)) {
    MhType_ *type = &table->type;
    if (type->number) {
        return;
    }
    type->name = name;
    type->number = ++mh_tables_.count;
    options(type);
    MhRawDeclareTable record = {(uint32_t)row.size, type->read_only};
    mh_named_declaration_(MH_KIND_DECLARE_TABLE_, &record, sizeof record, type->name);
    mh_declare_packer_(&table->row, row);
    void *value = mh_take_zeros_(&mh_tick_, 1, row.size);
    mh_set_nested_defaults_(value, row.size, row);
    mh_declaration_(MH_KIND_DECLARE_DEFAULT_, "", 0, value, row.size);
    type->declared = true;
    options(type);
    MhRawDeclareKey key_record = {(uint32_t)key.size};
    mh_declaration_(MH_KIND_DECLARE_KEY_, &key_record, sizeof key_record, "", 0);
    mh_declare_packer_(&table->key, key);
}

MH_INLINE_ void mh_pack_piece_(const void *piece, size_t size) {
    size_t end = mh_tables_.size + mh_round_up_(size, MH_RECORD_ALIGNMENT_);
    if (end > mh_tables_.capacity) {
        mh_tables_.capacity = 2 * end;
        mh_tables_.packing = (char *)mh_reallocate_(mh_tables_.packing, mh_tables_.capacity);
    }
    if (size) {
        memcpy(mh_tables_.packing + mh_tables_.size, piece, size);
    }
    mh_tables_.size = end;
}

MH_INLINE_ void mh_pack_(const MhPacker_ *packer, const void *value) {
    mh_pack_piece_(value, packer->size);
    for (size_t i = 0; i < packer->list_count; i++) {
        size_t each = packer->lists[i].element.size;
        MhAnyList_ list = {0, 0};
        memcpy(&list, (const char *)value + packer->lists[i].offset, each ? sizeof list : sizeof(MhString));
        uint64_t count = each ? list.count : list.items ? strlen((MhString)list.items) : 0;
        mh_pack_piece_(&count, sizeof count);
        mh_pack_piece_(list.items, (size_t)count * (each ? each : 1));
    }
}

// Reads the packed value at `at`, and returns what follows it. Its strings and lists point into the answer.
MH_INLINE_ char *mh_unpack_(const MhPacker_ *packer, char *at, void *value) {
    if (value) {
        memcpy(value, at, packer->size);
    }
    at += mh_round_up_(packer->size, MH_RECORD_ALIGNMENT_);
    for (size_t i = 0; i < packer->list_count; i++) {
        size_t each = packer->lists[i].element.size;
        MhAnyList_ list = {at + sizeof(uint64_t), *(uint32_t *)at};
        if (value && !each) {
            // A string moves back over its count, which makes room for a zero.
            list.items = memmove(at, list.items, list.count);
            at[list.count] = 0;
        }
        if (value) {
            memcpy((char *)value + packer->lists[i].offset, &list, each ? sizeof list : sizeof(MhString));
        }
        at += sizeof(uint64_t) + mh_round_up_(list.count * (each ? each : 1), MH_RECORD_ALIGNMENT_);
    }
    return at;
}

// Without a row, it deletes.
MH_INLINE_ void mh_write_row_(MhTick *t, const MhTable_ *table, const void *key, const void *row) {
    struct {
        MhRawHeader header;
        MhRawPutRow body;
    } start = {{row ? MH_KIND_PUT_ROW_ : MH_KIND_DELETE_ROW_, 0}, {table->type.number}};
    mh_tables_.size = 0;
    mh_pack_piece_(&start, sizeof start);
    mh_pack_(&table->key, key);
    if (row) {
        mh_pack_(&table->row, row);
    }
    if (mh_tables_.size <= MH_COMMAND_CAPACITY_) {
        size_t size = mh_tables_.size - sizeof start.header;
        mh_record_(t, start.header.kind, mh_tables_.packing + sizeof start.header, size, "", 0);
        return;
    }
    ((MhRawHeader *)mh_tables_.packing)->size = (uint32_t)mh_tables_.size;
    mh_submit_(t);
    mh_host_submit_(mh_tables_.packing, (uint32_t)mh_tables_.size);
}

// Fills in the rows that it finds, and leaves the others.
MH_INLINE_ void
mh_read_rows_(MhTick *t, const MhTable_ *table, const void *keys, uint32_t count, void *rows, bool *found) {
    mh_tables_.size = 0;
    for (uint32_t i = 0; i < count; i++) {
        mh_pack_(&table->key, (const char *)keys + i * table->key.size);
    }
    MhRawGetRows request = {table->type.number, (uint32_t)(uintptr_t)mh_tables_.packing, (uint32_t)mh_tables_.size};
    char *at = (char *)mh_ask_list_(t, MH_REQUEST_(MH_KIND_GET_ROWS_, request), "", sizeof(uint64_t), 0);
    for (uint32_t i = 0; i < count; i++) {
        found[i] = *at != 0;
        at += sizeof(uint64_t);
        if (found[i]) {
            at = mh_unpack_(&table->row, at, (char *)rows + i * table->row.size);
        }
    }
}

MH_INLINE_ void *
mh_read_each_row_(MhTick *t, const MhTable_ *table, const void *keys, uint32_t count, const bool **found) {
    void *rows = mh_take_zeros_(t, count, table->row.size);
    bool *flags = (bool *)mh_take_(t, count, sizeof *flags);
    mh_read_rows_(t, table, keys, count, rows, flags);
    if (found) {
        *found = flags;
    }
    return rows;
}

// What every table's Range is laid out as.
typedef struct MhAnyRange_ {
    const void *prefix;
    uint32_t fields;
    const void *starts_with, *after;
    bool reverse;
    uint32_t limit;
} MhAnyRange_;

MH_INLINE_ void *
mh_scan_(MhTick *t, const MhTable_ *table, MhAnyRange_ range, size_t row_offset, size_t entry_size, uint32_t *count) {
    mh_tables_.size = 0;
    if (!range.prefix != !range.fields) {
        mh_panic_(table->type.name, 0, "a range needs both `prefix` and `fields`, or neither");
    }
    if (range.starts_with || range.prefix) {
        mh_pack_(&table->key, range.starts_with ? range.starts_with : range.prefix);
    }
    if (range.after) {
        mh_pack_(&table->key, range.after);
    }
    MhRawScanRows request = {table->type.number,
                             (uint32_t)(uintptr_t)mh_tables_.packing,
                             (uint32_t)mh_tables_.size,
                             range.fields,
                             range.limit ? range.limit : UINT32_MAX,
                             range.starts_with != 0,
                             range.after != 0,
                             range.reverse};
    uint32_t words;
    char *start = (char *)mh_ask_list_(t, MH_REQUEST_(MH_KIND_SCAN_ROWS_, request), "", sizeof(uint64_t), &words);
    *count = 0;
    for (char *at = start; at < start + words * sizeof(uint64_t); ++*count) {
        at = mh_unpack_(&table->row, mh_unpack_(&table->key, at, 0), 0);
    }
    char *entries = (char *)mh_take_(t, *count, entry_size);
    for (char *entry = entries; entry < entries + *count * entry_size; entry += entry_size) {
        start = mh_unpack_(&table->row, mh_unpack_(&table->key, start, entry), entry + row_offset);
    }
    return entries;
}

/// Defines an ordered map from keys to rows, which the host keeps and saves. A key is an MhString, an
/// integer, a handle, or an MH_STRUCT of those, which sorts by its fields in order. A row may also
/// hold whatever a component may, and lists from MH_LIST. The options that apply are MH_NAMED,
/// MH_READ_ONLY, MH_RENAMED_FROM, MH_FIELD_RENAMED_FROM, MH_PATH_RENAMED_FROM and MH_DISCARD.
///
/// For the table Homes it also defines HomesEntry, of a `key` and a `row`, and HomesRange for mh_scan_rows:
///
///     const Key *prefix       with `fields`, only the rows whose keys have the same first fields
///     const Key *starts_with  only those whose keys are like this, except that their last field may go on
///     const Key *after        start with the row that follows this key
///     bool reverse            walk from the greatest key down
///     uint32_t limit          the most rows, or 0 for all
#define MH_TABLE(Table, Key, Row, ...)                                                                               \
    MH_SHARED_ MhTable_ mh_table_##Table##_;                                                                         \
    typedef struct Table##Entry {                                                                                    \
        Key key MH_ZERO_;                                                                                            \
        Row row MH_ZERO_;                                                                                            \
    } Table##Entry;                                                                                                  \
    typedef struct Table##Range {                                                                                    \
        const Key *prefix MH_ZERO_;                                                                                  \
        uint32_t fields MH_ZERO_;                                                                                    \
        const Key *starts_with MH_ZERO_, *after MH_ZERO_;                                                            \
        bool reverse MH_ZERO_;                                                                                       \
        uint32_t limit MH_ZERO_;                                                                                     \
    } Table##Range;                                                                                                  \
    MH_INLINE_ void mh_options_of_table_##Table##_(MH_UNUSED_ MhType_ *mh_self_) {                                   \
        typedef Row MhSelf_ MH_UNUSED_;                                                                              \
        MH_EACH_(MH_RUN_OPTION_, __VA_ARGS__)                                                                        \
    }                                                                                                                \
    MH_QUEUE_(MH_VALUES_, table_##Table) {                                                                           \
        mh_declare_table_(                                                                                           \
            &mh_table_##Table##_, #Table, mh_shape_((Key *)0), mh_shape_((Row *)0), mh_options_of_table_##Table##_); \
    }                                                                                                                \
    MH_INLINE_ bool mh_get_from_##Table##_(MhTick *t, Key key, __typeof__(Row) *row) {                               \
        bool found;                                                                                                  \
        mh_read_rows_(t, &mh_table_##Table##_, (const void *)&key, 1, (void *)row, &found);                          \
        return found;                                                                                                \
    }                                                                                                                \
    MH_INLINE_ __typeof__(Row) *mh_get_each_from_##Table##_(                                                         \
        MhTick *t, const Key *keys, uint32_t key_count, const bool **found) {                                        \
        return (Row *)mh_read_each_row_(t, &mh_table_##Table##_, (const void *)keys, key_count, found);              \
    }                                                                                                                \
    MH_INLINE_ void mh_put_in_##Table##_(MhTick *t, Key key, Row row) {                                              \
        mh_write_row_(t, &mh_table_##Table##_, (const void *)&key, (const void *)&row);                              \
    }                                                                                                                \
    MH_INLINE_ void mh_delete_from_##Table##_(MhTick *t, Key key) {                                                  \
        mh_write_row_(t, &mh_table_##Table##_, (const void *)&key, 0);                                               \
    }                                                                                                                \
    MH_INLINE_ Table##Entry *mh_scan_##Table##_(MhTick *t, uint32_t *count, Table##Range range) {                    \
        MhAnyRange_ any;                                                                                             \
        memcpy(&any, &range, sizeof any);                                                                            \
        return (Table##Entry *)mh_scan_(                                                                             \
            t, &mh_table_##Table##_, any, offsetof(Table##Entry, row), sizeof(Table##Entry), count);                 \
    }                                                                                                                \
    MH_NEEDS_SEMICOLON_

/// MH_FIELD_RENAMED_FROM by dotted names, for a field of a key or of a list's elements: "slots.count".
#define MH_PATH_RENAMED_FROM(path, former) MH_DETAIL_(mh_declare_rename_(path, former))

/// mh_get_row(t, Table, key, &row) fills in the row and returns true, or leaves it as it is.
/// Its strings and lists are copies, which last until the batch ends.
#define mh_get_row(t, Table, ...) mh_get_from_##Table##_(t, __VA_ARGS__)

/// mh_get_row_each(t, Table, keys, key_count, &found) returns an array of rows, zeros where !found[i].
#define mh_get_row_each(t, Table, ...) mh_get_each_from_##Table##_(t, __VA_ARGS__)

/// mh_put_row(t, Table, key, row) adds or replaces a row.
#define mh_put_row(t, Table, ...) mh_put_in_##Table##_(t, __VA_ARGS__)

/// mh_delete_row(t, Table, key) removes a row, if there is one.
#define mh_delete_row(t, Table, ...) mh_delete_from_##Table##_(t, __VA_ARGS__)

/// Returns `*count` entries in the order of their keys. The rest are members of the table's Range:
///
///     HomesEntry *page = mh_scan_rows(t, Homes, &count, .after = &last, .limit = 10);
#define mh_scan_rows(t, Table, count, ...) mh_scan_##Table##_(t, count, (Table##Range){__VA_ARGS__})

MH_INLINE_ uint32_t mh_count_rows_(MhTick *t, uint32_t table) {
    uint32_t count = 0;
    mh_ask_one_(t, MH_REQUEST_(MH_KIND_COUNT_ROWS_, table), "", &count);
    return count;
}

/// Counts a table's rows.
#define mh_count_rows(t, Table) mh_count_rows_(t, mh_table_##Table##_.type.number)

MH_INLINE_ void mh_declare_table_access_(const MhTable_ *table, bool write, bool batch) {
    MhRawDeclareTableAccess record = {table->type.number, write, batch};
    mh_declaration_(MH_KIND_DECLARE_TABLE_ACCESS_, &record, sizeof record, "", 0);
}

/// Lets a system read a table.
#define MH_READS_TABLE(Table) MH_DETAIL_(mh_declare_table_access_(&mh_table_##Table##_, false, false))

/// Lets a system read and change a table. That makes it serial, so that it sees its own changes, and no update is lost.
#define MH_WRITES_TABLE(Table) MH_DETAIL_(mh_declare_table_access_(&mh_table_##Table##_, true, false))

/// MH_WRITES_TABLE for a system on the tick that should keep its batches. It sees the table as it stood
/// when its stage began, so if it changes one row twice, the second change undoes the first.
#define MH_BATCH_WRITES_TABLE(Table) MH_DETAIL_(mh_declare_table_access_(&mh_table_##Table##_, true, true))
