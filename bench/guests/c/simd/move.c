#include "modhost.h"

MH_SYSTEM(move, MH_WRITE(MhPosition, position), MH_READ(MhVelocity, velocity)) {
    mh_add_scaled(position, velocity, t->rows, t->delta);
}
