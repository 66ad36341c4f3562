// The mod that docs/sdk-conformance.md specifies. It is written in what C and C++ share, and is tested as both.
#pragma once

#include "modhost.h"

MH_ASSET(MhEffectId, venom, "Venom");
MH_ASSET(MhStatId, stamina, "Stamina");
MH_ASSET(MhTagId, marked, "Marked");
MH_ASSET(MhPatternId, edible, "Edible");

#define FOLD_LIST(sum, list, count)               \
    do {                                          \
        for (size_t at = 0; at < (count); at++) { \
            (sum) = (sum) * 1000003 + (list)[at]; \
        }                                         \
    } while (0)

// Folds unsigned integers, enums, handles, booleans and results of bits().
#define FOLD(sum, ...)                                          \
    do {                                                        \
        const uint64_t values[] = {__VA_ARGS__};                \
        FOLD_LIST(sum, values, sizeof values / sizeof *values); \
    } while (0)

static inline uint64_t bits(double value) {
    uint64_t result;
    memcpy(&result, &value, sizeof result);
    return result;
}

static inline void fold_text(uint64_t *sum, const char *text, size_t length) {
    FOLD(*sum, length);
    FOLD_LIST(*sum, (const uint8_t *)text, length);
}

// Folds whether something is there, and returns that.
static inline bool present(uint64_t *sum, bool found) {
    FOLD(*sum, found);
    return found;
}
