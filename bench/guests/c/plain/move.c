#include "modhost.h"

MH_SYSTEM(move, MH_WRITE(MhPosition, position), MH_READ(MhVelocity, velocity)) {
    for (uint32_t i = 0; i < t->rows; i++) {
        position[i].x += velocity[i].x * t->delta;
        position[i].y += velocity[i].y * t->delta;
        position[i].z += velocity[i].z * t->delta;
    }
}
