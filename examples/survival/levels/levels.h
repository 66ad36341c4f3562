// What the mod's files share. Kills give levels (experience.c), levels give gear (gear.c),
// and both make spells stronger (spells.c).
#pragma once
#include "modhost.h"

// A player's level, on their entity.
MH_COMPONENT(Level, (uint32_t, level, 1), MH_READ_ONLY, MH_TO_VIEWERS);

// Sent to the world for each level that a player gains, online or not.
MH_EVENT(LevelUp, (MhPlayerId, player), (uint32_t, level), MH_READ_ONLY);

MH_ASSET(MhStatId, mana, "Mana");
MH_ASSET(MhStatId, spell_power, "SpellPower");
