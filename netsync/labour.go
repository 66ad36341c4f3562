package netsync

import (
	"cmp"
	"maps"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
)

// Some work goes on from tick to tick, or grows with the number of clients, so no price in fuel can cover it. It has
// a bound of its own, and the log names the mod that causes the most. It is counted in cells, of a few nanoseconds each.
const (
	// Entities of over lightCells take turns to be captured once they have heavyCells in all.
	lightCells = 32
	heavyCells = 1 << 21
	// viewersCells is for each kind of work that is done for one viewer at a time.
	viewersCells = 1 << 20
)

// labour shares out one tick's work of one kind. Each client has a share, and as much again is for whoever comes first.
type labour struct{ share, spare int }

func newLabour(clients int) labour { return labour{viewersCells / clients, viewersCells} }

func (l *labour) available() int { return l.share + l.spare }

// leave takes note of how much of what was available a viewer has left, which may be less than none.
func (l *labour) leave(left int) { l.spare = max(0, min(l.spare, left)) }

// hasTurn is true on one tick in so many, and spreads those with different numbers over them.
func (r *Replicator) hasTurn(number uint32, turns int) bool {
	return (uint64(number)+r.world.Now())%uint64(turns) == 0
}

// overwork is a way in which mods ask too much.
type overwork string

const (
	tooLarge    overwork = "the entities in view have too many values to compare on every tick, so the largest take turns; send clients fewer"
	tooPersonal overwork = "too many entities look different to single players, so they take turns or are left out; show, own or refer to fewer"
	tooLoud     overwork = "players would get too many events, so some are left out; send clients fewer"
)

// blame adds up work by the name of the mod that causes it, which is "" for the host.
type blame map[string]int

// complain logs overwork at most once in a while. Only then does it have the blame added up.
func (r *Replicator) complain(problem overwork, addUp func(blame)) {
	if r.world.Now() < r.quietUntil[problem] {
		return
	}
	r.quietUntil[problem] = r.endOfQuiet()
	b := blame{"": 0}
	addUp(b)
	worst := slices.MaxFunc(slices.Sorted(maps.Keys(b)), func(x, y string) int { return cmp.Compare(b[x], b[y]) })
	r.logger.Warn(string(problem), "mod", cmp.Or(worst, "none"))
}

func (r *Replicator) endOfQuiet() uint64 {
	const quietSeconds = 60
	return r.world.Now() + uint64(quietSeconds*r.world.TickRate())
}

// author returns the mod that declared a part of an entity, or for one of the host's types the mod that spawned the entity.
func (r *Replicator) author(e ecs.Entity, part *wire.Type) string {
	return cmp.Or(r.content.authors[part.Number], r.world.Spawner(e))
}
