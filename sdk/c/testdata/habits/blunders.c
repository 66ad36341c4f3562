// Each system faults on a tick of its own.
#include "modhost.h"

MH_EVENT(Knock);

static __attribute__((noinline)) void insist(uint64_t tick) {
    assert(tick != 11);
}

MH_SYSTEM(asserts) {
    insist(t->number);
    mh_send(t, MH_NOBODY, (Knock){});
}

MH_SYSTEM(panics) {
    if (t->number == 12) {
        mh_panic("two\nlines of %d", 100);
    }
}

MH_SYSTEM(filters_late) {
    if (t->number == 13) {
        mh_count(t, mh_has(MhLiving));
    }
}

MH_SYSTEM(cancels_nothing) {
    if (t->number == 14) {
        mh_cancel(t, 0);
    }
}

MH_SYSTEM(cancels_too_far, MH_HANDLE(Knock, knocks)) {
    if (t->number == 15) {
        mh_cancel(t, t->rows);
    }
}

MH_SYSTEM(wants_it_all) {
    if (t->number == 16) {
        mh_log("%p", (void *)mh_scratch(t, uint64_t, 1U << 29));
    }
}
