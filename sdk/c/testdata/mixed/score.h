#pragma once

#include "modhost.h"

MH_COMPONENT(Score, (int32_t, points));
