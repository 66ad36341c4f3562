package game

import (
	"fmt"
	"maps"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/suggest"
)

// Purged tells of a purge.
type Purged struct {
	// Dropped has a line for each kind of thing that has gone.
	Dropped []string
	// Spawned counts the entities that the mod made and that remain.
	Spawned int
	Backup  string
}

// Purge backs the save up, drops what it keeps for an absent mod, and saves. With despawn, the entities that
// the mod made go too. Nothing else may be using the world, and after an error it must not be saved.
func (g *Game) Purge(mod string, despawn bool) (p Purged, err error) {
	s := g.Saves
	switch record, known := s.mods[mod]; {
	case !known:
		return p, fmt.Errorf("%s: this world holds nothing of a mod named %q%s", s.path, mod, suggest.Hint(mod, maps.Keys(s.mods)))
	case !record.Absent:
		return p, fmt.Errorf("%s is among the mods in %s; remove or disable it first", mod, g.dir)
	}
	if p.Backup, err = s.BackUp(save.Purge); err != nil {
		return p, err
	}
	p.Dropped = []string{}
	if spawned := g.World.SpawnedBy(mod); despawn && len(spawned) > 0 {
		unloaded := map[ecs.Entity]bool{}
		for _, e := range spawned {
			unloaded[e] = g.World.Despawn(e) != nil
		}
		if err := g.Shelf.Discard(unloaded); err != nil {
			return p, err
		}
		p.Dropped = append(p.Dropped, fmt.Sprint("entities that it spawned: ", len(spawned)))
	}
	for _, part := range Parts() {
		if part.Purge == nil {
			continue
		}
		dropped, err := part.Purge(g, mod)
		if p.Dropped = append(p.Dropped, dropped...); err != nil {
			return p, err
		}
	}
	// The save must know the mod for as long as another purge could despawn its entities.
	s.mods[mod] = ModRecord{Version: s.mods[mod].Version, Absent: true}
	if p.Spawned = len(g.World.SpawnedBy(mod)); p.Spawned == 0 {
		delete(s.mods, mod)
	}
	_, err = s.Save(AtOnce)
	return p, err
}
