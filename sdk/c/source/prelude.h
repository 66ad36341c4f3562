// The modhost SDK for C17 and C++17 or later, as Clang compiles them. Include it in any number of
// a mod's files; there is nothing to link. docs/c-mods.md is its guide.
//
// Names that end in an underscore, or start with MhRaw, are the SDK's own.

#pragma once

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MH_UNUSED_ __attribute__((unused))
#define MH_INLINE_ static inline MH_UNUSED_
// Every file defines these, and the linker keeps one.
#define MH_SHARED_ __attribute__((weak))
#define MH_ON_LOAD_ __attribute__((constructor)) static
#define MH_NEEDS_SEMICOLON_ static_assert(true, "")
#define MH_LIES_AT_(T, field, offset) static_assert(offsetof(T, field) == (offset), "the layout must be the ABI's")

#ifdef __cplusplus
#define MH_OVERLOAD_ MH_INLINE_
#define MH_EXTERN_ extern "C"
// Lets an initialiser leave members out without a warning, as in C.
#define MH_ZERO_ = {}
#define MH_SIZE_(T) (__is_empty(T) ? 0 : sizeof(T))
#else
// Unlike _Generic, a set of overloads can grow with each type that a mod defines.
#define MH_OVERLOAD_ MH_INLINE_ __attribute__((overloadable))
#define MH_EXTERN_
#define MH_ZERO_
#define MH_SIZE_(T) sizeof(T)
#endif

// An editor reads a mod as code for its own machine.
#ifdef __wasm__
#define MH_IMPORT_(name) MH_EXTERN_ __attribute__((import_module("modhost"), import_name(name)))
#define MH_EXPORT_(name) MH_EXTERN_ MH_SHARED_ __attribute__((export_name(name)))
#else
#define MH_IMPORT_(name) MH_EXTERN_
#define MH_EXPORT_(name) MH_EXTERN_ MH_SHARED_
#endif

// A definition is a list of items, which MH_EACH_ passes in turn to a macro. A field or parameter
// is (type, name, value), and an option is (, , statement). MH_IF_(name)(code) tells them apart.
#define MH_EACH_(pass, ...) __VA_OPT__(MH_EACH_1_(pass, __VA_ARGS__))
#define MH_KEEP_(...) __VA_ARGS__
#define MH_DROP_(...)
#define MH_FIRST_(first, ...) first
#define MH_IF_(...) MH_FIRST_(__VA_OPT__(MH_KEEP_, ) MH_DROP_, )
#define MH_UNLESS_(...) MH_FIRST_(__VA_OPT__(MH_DROP_, ) MH_KEEP_, )

// Options run twice: settings before their owner's record is written, and details after it.
#define MH_SETTING_(...) (, , if (!mh_self_->declared) { __VA_ARGS__; })
#define MH_DETAIL_(...) (, , if (mh_self_->declared) { __VA_ARGS__; })
#define MH_RUN_OPTION_(type, name, ...) MH_UNLESS_(name)(__VA_ARGS__)

/// A handle. One to a removed entity never reaches another. As an event's target, MH_NOBODY is the
/// world.
typedef enum MhEntity : uint64_t { MH_NOBODY } MhEntity;

/// Refers to an asset of any kind.
typedef enum MhAsset : uint64_t { MH_NO_ASSET } MhAsset;

/// An MhAsset, or a reference of any one kind such as an MhEffectId.
typedef uint64_t MhAnyAsset;

/// Picks entities by their components. MH_ANY matches them all. See MH_FILTER.
typedef enum MhFilter : uint32_t { MH_ANY } MhFilter;

/// A prepared set of components to spawn. See MH_BUNDLE.
typedef enum MhBundle : uint32_t { MH_EMPTY_BUNDLE } MhBundle;

/// A point or a direction.
typedef struct MhVec3 {
    float x MH_ZERO_, y MH_ZERO_, z MH_ZERO_;
} MhVec3;
