#include <algorithm>
#include <vector>

#include "score.h"

namespace league {

enum class Medal : uint8_t { none, gold };

MH_COMPONENT(Award, (Medal, medal, Medal::gold));

MH_SYSTEM(rank, MH_ENTITIES(entity), MH_READ(Score, score), MH_AFTER("deal")) {
    std::vector<Score> sorted(score, score + t->rows);
    std::sort(sorted.begin(), sorted.end(), [](Score a, Score b) { return a.points < b.points; });
    mh_log("ranked: %d", sorted.at(t->number).points);
    mh_put(t, entity[0], Award{Medal::gold});
}

} // namespace league
