#include "modhost.h"

MH_COMPONENT(Place, (float, x), (float, y), (float, z));
MH_COMPONENT(Speed, (float, x), (float, y), (float, z));
MH_COMPONENT(Team0);
MH_COMPONENT(Team1);
MH_COMPONENT(Team2);
MH_COMPONENT(Team3);

static void advance(const MhTick *t, Place *restrict place, const Speed *restrict speed) {
    for (uint32_t i = 0; i < t->rows; i++) {
        place[i].x += speed[i].x * t->delta;
        place[i].y += speed[i].y * t->delta;
        place[i].z += speed[i].z * t->delta;
    }
}

MH_SYSTEM(move0, MH_WRITE(Place, place), MH_READ(Speed, speed), MH_HAS(Team0)) {
    advance(t, place, speed);
}

MH_SYSTEM(move1, MH_WRITE(Place, place), MH_READ(Speed, speed), MH_HAS(Team1)) {
    advance(t, place, speed);
}

MH_SYSTEM(move2, MH_WRITE(Place, place), MH_READ(Speed, speed), MH_HAS(Team2)) {
    advance(t, place, speed);
}

MH_SYSTEM(move3, MH_WRITE(Place, place), MH_READ(Speed, speed), MH_HAS(Team3)) {
    advance(t, place, speed);
}
