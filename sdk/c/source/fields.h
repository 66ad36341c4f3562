// ---- Fields: how a struct is told to the host

typedef struct MhShape_ {
    size_t size;
    // The kind is 0 for a struct, which has the two functions.
    uint8_t kind;
    const char *asset_kind;
    void (*declare_fields)(const char *path, size_t offset);
    void (*set_defaults)(void *value);
} MhShape_;

#define MH_SCALAR_(T, kind, asset_kind)                       \
    MH_OVERLOAD_ MhShape_ mh_shape_(MH_UNUSED_ T *field) {    \
        return (MhShape_){sizeof(T), kind, asset_kind, 0, 0}; \
    }

MH_SCALAR_(bool, MH_FIELD_KIND_BOOL, "")
MH_SCALAR_(int8_t, MH_FIELD_KIND_INT8, "")
MH_SCALAR_(uint8_t, MH_FIELD_KIND_UINT8, "")
MH_SCALAR_(int16_t, MH_FIELD_KIND_INT16, "")
MH_SCALAR_(uint16_t, MH_FIELD_KIND_UINT16, "")
MH_SCALAR_(int32_t, MH_FIELD_KIND_INT32, "")
MH_SCALAR_(uint32_t, MH_FIELD_KIND_UINT32, "")
MH_SCALAR_(int64_t, MH_FIELD_KIND_INT64, "")
MH_SCALAR_(uint64_t, MH_FIELD_KIND_UINT64, "")
MH_SCALAR_(float, MH_FIELD_KIND_FLOAT32, "")
MH_SCALAR_(double, MH_FIELD_KIND_FLOAT64, "")
MH_SCALAR_(MhEntity, MH_FIELD_KIND_ENTITY, "")
MH_SCALAR_(MhAsset, MH_FIELD_KIND_ASSET, "")
MH_SCALAR_(char, MH_FIELD_KIND_TEXT, "")

// The overload that is left when no other fits, whose message the compiler shows.
#define MH_OTHERWISE_(Result, function, message) \
    MH_OVERLOAD_ __attribute__((unavailable(message))) Result function(const void *);

MH_OTHERWISE_(MhShape_,
              mh_shape_,
              "a field must be a bool, a sized number, an enum, char[N], an MhEntity, an asset reference, "
              "a struct from MH_STRUCT, or an array of those")

// MH_ELEMENT_ is an array's first element, or else the value itself.
#ifdef __cplusplus
template <class T> constexpr bool mh_is_array_ = false;
template <class T, size_t N> constexpr bool mh_is_array_<T (&)[N]> = true;
template <class T> T &mh_element_(T &value) {
    return value;
}
template <class T, size_t N> T &mh_element_(T (&array)[N]) {
    return array[0];
}
// In C, an enum is compatible with its underlying type already.
template <class T, class Number = __underlying_type(T)> MhShape_ mh_shape_(T *) {
    return mh_shape_((Number *)0);
}
#define MH_IS_ARRAY_(value) mh_is_array_<decltype((value))>
#define MH_ELEMENT_(value) mh_element_(value)
#else
#define MH_IS_ARRAY_(value) (!__builtin_types_compatible_p(__typeof__(value), __typeof__((void)0, value)))
#define MH_ELEMENT_(value) (*__builtin_choose_expr(MH_IS_ARRAY_(value), value, &(value)))
#endif

MH_INLINE_ size_t mh_length_(bool is_array, size_t size, size_t element_size) {
    return is_array && element_size ? size / element_size : 0;
}

#define MH_LENGTH_(value) mh_length_(MH_IS_ARRAY_(value), sizeof(value), sizeof(MH_ELEMENT_(value)))
#define MH_SHAPE_OF_(value) mh_shape_((__typeof__(MH_ELEMENT_(MH_ELEMENT_(value))) *)0)

// Declares a field of up to two dimensions; a length of 0 is no dimension. Only the innermost array
// of scalars stays whole, and the others are flattened: "slots.2.item".
static MH_UNUSED_ __attribute__((noinline)) void
mh_declare_field_(const char *parent, const char *name, size_t offset, MhShape_ shape, size_t outer, size_t inner) {
    char path[512];
    snprintf(path, sizeof path, "%s%s%s", parent, *parent ? "." : "", name);
    if (inner || (outer && !shape.kind)) {
        for (size_t i = 0; i < outer; i++) {
            char index[24];
            snprintf(index, sizeof index, "%zu", i);
            mh_declare_field_(path, index, offset + i * (inner ? inner : 1) * shape.size, shape, inner, 0);
        }
    } else if (!shape.kind) {
        shape.declare_fields(path, offset);
    } else {
        MhRawDeclareField field = {(uint32_t)offset, (uint32_t)(outer ? outer : 1), (MhFieldKind)shape.kind, ""};
        mh_set_text(field.asset_kind, shape.asset_kind);
        mh_named_declaration_(MH_KIND_DECLARE_FIELD_, &field, sizeof field, path);
    }
}

MH_INLINE_ void mh_set_nested_defaults_(void *field, size_t size, MhShape_ shape) {
    for (size_t at = 0; shape.set_defaults && at < size; at += shape.size) {
        shape.set_defaults((char *)field + at);
    }
}

#define MH_MEMBER_(type, name, ...) MH_IF_(name)(__typeof__(type) name MH_ZERO_;)

#define MH_DECLARE_FIELD_(type, name, ...)                               \
    MH_IF_(name)(mh_declare_field_(mh_path_,                             \
                                   #name,                                \
                                   mh_offset_ + offsetof(MhSelf_, name), \
                                   MH_SHAPE_OF_(((MhSelf_ *)0)->name),   \
                                   MH_LENGTH_(((MhSelf_ *)0)->name),     \
                                   MH_LENGTH_(MH_ELEMENT_(((MhSelf_ *)0)->name)));)

#define MH_SET_DEFAULT_(type, name, ...)                                                                          \
    MH_IF_(name)({                                                                                                \
        MH_UNLESS_(__VA_ARGS__)                                                                                   \
        (mh_set_nested_defaults_((void *)&mh_value_->name, sizeof(type), MH_SHAPE_OF_(mh_value_->name)));         \
        __VA_OPT__(__typeof__(type) mh_given_ = __VA_ARGS__; memcpy(&mh_value_->name, &mh_given_, sizeof(type));) \
    })

#define MH_DEFINE_(T, ...)                \
    typedef struct T {                    \
        MH_EACH_(MH_MEMBER_, __VA_ARGS__) \
    } T;

#define MH_DESCRIBE_(T, ...)                                                                             \
    MH_INLINE_ void mh_fields_of_##T##_(MH_UNUSED_ const char *mh_path_, MH_UNUSED_ size_t mh_offset_) { \
        typedef T MhSelf_ MH_UNUSED_;                                                                    \
        MH_EACH_(MH_DECLARE_FIELD_, __VA_ARGS__)                                                         \
    }                                                                                                    \
    MH_INLINE_ void mh_defaults_of_##T##_(void *mh_zeros_) {                                             \
        MH_UNUSED_ T *mh_value_ = (T *)mh_zeros_;                                                        \
        MH_EACH_(MH_SET_DEFAULT_, __VA_ARGS__)                                                           \
    }                                                                                                    \
    MH_OVERLOAD_ MhShape_ mh_shape_(MH_UNUSED_ T *field) {                                               \
        return (MhShape_){MH_SIZE_(T), 0, "", mh_fields_of_##T##_, mh_defaults_of_##T##_};               \
    }                                                                                                    \
    MH_OVERLOAD_ T mh_default_(MH_UNUSED_ T *type) {                                                     \
        T value = {};                                                                                    \
        mh_defaults_of_##T##_(&value);                                                                   \
        return value;                                                                                    \
    }

#define MH_NO_OPTION_(type, name, ...) \
    MH_UNLESS_(name)(static_assert(false, "MH_STRUCT takes only fields; give the option to the type that holds it");)

/// Defines a struct to nest in other types. Each field is (type, name) or (type, name, default):
///
///     MH_STRUCT(Slot, (char[16], label, "empty"), (uint8_t[4], counts), (MhVec3, at, {0, 1, 0}));
#define MH_STRUCT(T, ...)                \
    MH_DEFINE_(T, __VA_ARGS__)           \
    MH_DESCRIBE_(T, __VA_ARGS__)         \
    MH_EACH_(MH_NO_OPTION_, __VA_ARGS__) \
    MH_NEEDS_SEMICOLON_

/// A T with the defaults of its definition. A literal such as (T){.x = 1} has zeros in their place.
#define mh_default(T) mh_default_((T *)0)
