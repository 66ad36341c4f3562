#include "score.h"

MH_SYSTEM(deal, MH_STARTUP) {
    for (int32_t i = 1; i <= 3; i++) {
        mh_put(t, mh_spawn(t, MH_EMPTY_BUNDLE), (Score){i * 5 % 7});
    }
}
