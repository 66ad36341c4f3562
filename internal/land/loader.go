package land

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// MaxRadius is the most chunks that anything sees or keeps loaded.
const MaxRadius = 16

const (
	loadsPerTick = 8
	// firstLoads lets the first tick load enough for startup systems to find ground.
	firstLoads = 32
	// margin is how many rings beyond a player's radius stay loaded, so that pacing to and fro loads nothing.
	margin = 2
	// Each column is considered for unloading once in so many ticks, on a tick that its place decides.
	// That spreads the work and delays it, with no timers to save.
	unloadPeriod = 256
)

// source is something that wants the columns around it.
type source struct {
	centre terrain.ColumnPos
	radius int
	// anchor is set for the entities that mods can make at will. They wait for players, and have no margin.
	anchor bool
}

type anchored struct {
	entity ecs.Entity
	source
}

// nearby is a column and the square of its distance from a source.
type nearby struct {
	terrain.ColumnPos
	distance int32
}

// loader decides what is loaded, from the world's state alone: all that it remembers is a cache.
type loader struct {
	generated ecs.Event[abi.ColumnGenerated]
	viewer    ecs.Component[abi.EntityViewer]
	anchor    ecs.Component[abi.TerrainAnchor]
	account   ecs.Component[abi.Account]
	viewers   *ecs.Query
	anchors   *ecs.Query

	// sources holds whether each has all its columns, and former the same for the last tick.
	sources, former map[source]bool
	// idle says that the origin is the only source, and has all its columns.
	idle     bool
	anchored []anchored
	missing  []nearby
	due      [unloadPeriod][]terrain.ColumnPos
	// failed holds the columns that the store could not give, until their next turn.
	failed map[terrain.ColumnPos]bool
	// shaping lists the columns whose ColumnGenerated is being handled.
	shaping []terrain.ColumnPos
}

func (b *Binding) bindLoader() error {
	l, w := &b.loader, b.world
	if err := errors.Join(l.generated.Bind(w), l.viewer.Bind(w), l.anchor.Bind(w), l.account.Bind(w)); err != nil {
		return err
	}
	l.viewers, l.anchors = w.Query(ecs.And(ecs.Has(b.position), ecs.Or(ecs.Has(l.viewer), ecs.Has(l.account)))), w.Query(ecs.Has(b.position, l.anchor))
	l.forget()
	b.Terrain.Watch(l.track)
	return nil
}

func (l *loader) forget() {
	l.sources, l.former, l.failed, l.idle = map[source]bool{}, map[source]bool{}, map[terrain.ColumnPos]bool{}, false
	clear(l.due[:])
}

func turnOf(pos terrain.ColumnPos) uint64 { return uint64(uint32(pos.X*41+pos.Z*97)) % unloadPeriod }

func (l *loader) track(pos terrain.ColumnPos, loaded bool) {
	due := &l.due[turnOf(pos)]
	switch at, found := slices.BinarySearchFunc(*due, pos, terrain.ColumnPos.Compare); {
	case loaded && !found:
		*due = slices.Insert(*due, at, pos)
	case !loaded && found:
		*due = slices.Delete(*due, at, at+1)
	}
	// An embedder may unload a column that is wanted.
	for s, complete := range l.sources {
		if complete && !loaded && pos.Within(s.radius, s.centre) {
			l.sources[s], l.idle = false, false
		}
	}
}

var offsets = sync.OnceValue(func() (all []nearby) {
	for z := int32(-MaxRadius); z <= MaxRadius; z++ {
		for x := int32(-MaxRadius); x <= MaxRadius; x++ {
			all = append(all, nearby{terrain.ColumnPos{X: x, Z: z}, x*x + z*z})
		}
	}
	slices.SortFunc(all, nearby.compare)
	return all
})

func (n nearby) compare(other nearby) int {
	return cmp.Or(cmp.Compare(n.distance, other.distance), n.Compare(other.ColumnPos))
}

// disc returns the columns within a radius of the origin, nearest first.
func disc(radius int) []nearby {
	all := offsets()
	end, _ := slices.BinarySearchFunc(all, int32(radius*radius+radius+1), func(n nearby, limit int32) int { return cmp.Compare(n.distance, limit) })
	return all[:end]
}

func (b *Binding) findSources() {
	l := &b.loader
	if l.idle = l.idle && l.viewers.Count()+l.anchors.Count() == 0; l.idle {
		return
	}
	l.sources, l.former, l.anchored = l.former, l.sources, l.anchored[:0]
	clear(l.sources)
	l.want(source{radius: b.content.SpawnRadius})
	for chunk := range l.viewers.Chunks {
		viewers, isPlayer := l.viewer.Read(chunk), chunk.Has(l.account)
		for i, at := range b.position.Read(chunk) {
			radius := uint32(MaxRadius)
			if viewers != nil {
				radius = viewers[i].Radius
			}
			b.offer(chunk.Entities()[i], at, radius, isPlayer)
		}
	}
	for chunk := range l.anchors.Chunks {
		positions := b.position.Read(chunk)
		for i, anchor := range l.anchor.Read(chunk) {
			b.offer(chunk.Entities()[i], positions[i], anchor.Radius, false)
		}
	}
	l.keepFirstAnchors(b.content.AnchoredColumns)
	room := b.content.AnchoredColumns
	for _, a := range l.anchored {
		if _, counted := l.sources[a.source]; !counted && len(disc(a.radius)) <= room {
			room -= len(disc(a.radius))
			l.want(a.source)
		}
	}
}

func (l *loader) want(s source) { l.sources[s] = l.former[s] }

func (b *Binding) offer(e ecs.Entity, at abi.Position, radius uint32, isPlayer bool) {
	l, most := &b.loader, b.content.AnchoredColumns
	s := source{terrain.PosOf(schema.Vec3(at)).Column(), int(min(radius, uint32(b.content.ViewRadius))), !isPlayer}
	switch {
	case !s.centre.Valid():
	case isPlayer:
		l.want(s)
	case len(l.anchored) < 2*most || e <= l.anchored[most-1].entity:
		// Once the list is this long its start is sorted, so a crowd of anchors costs a comparison each.
		if l.anchored = append(l.anchored, anchored{e, s}); len(l.anchored)%(2*most) == 0 {
			l.keepFirstAnchors(2 * most)
		}
	}
}

// keepFirstAnchors goes by handle, which unlike the order of rows is the same after a save.
func (l *loader) keepFirstAnchors(count int) {
	slices.SortFunc(l.anchored, func(a, b anchored) int {
		return cmp.Or(cmp.Compare(a.entity, b.entity), cmp.Compare(a.radius, b.radius))
	})
	l.anchored = l.anchored[:min(count, len(l.anchored))]
}

func (b *Binding) unloadSome() {
	l, turn := &b.loader, b.world.Now()%unloadPeriod
	for at := len(l.due[turn]) - 1; at >= 0; at-- {
		if pos := l.due[turn][at]; !pos.Within(b.content.SpawnRadius, terrain.ColumnPos{}) && !l.keeps(pos) {
			b.report(b.Terrain.Unload(pos))
		}
	}
	if turn == 0 && len(l.failed) > 0 {
		clear(l.failed)
		clear(l.sources)
		l.idle = false
		b.findSources()
	}
}

func (l *loader) keeps(pos terrain.ColumnPos) bool {
	for s := range l.sources {
		if pos.Within(s.radius, s.centre) || !s.anchor && pos.Within(s.radius+margin, s.centre) {
			return true
		}
	}
	return false
}

func (b *Binding) loadSome() {
	l, most := &b.loader, loadsPerTick
	if l.idle {
		return
	}
	if b.world.Now() == 0 {
		most = firstLoads
	}
	l.missing = l.missing[:0]
	for s, complete := range l.sources {
		if !complete {
			l.sources[s] = b.findMissing(s, most) == 0
		}
	}
	if len(l.missing) == 0 {
		l.idle = len(l.sources) == 1
		return
	}
	slices.SortFunc(l.missing, nearby.compare)
	var batch []terrain.ColumnPos
	for _, column := range l.missing {
		if len(batch) < most && !slices.Contains(batch, column.ColumnPos) {
			batch = append(batch, column.ColumnPos)
		}
	}
	b.report(b.Load(batch))
}

func (b *Binding) findMissing(s source, most int) (found int) {
	for _, n := range disc(s.radius) {
		n.X, n.Z = n.X+s.centre.X, n.Z+s.centre.Z
		if s.anchor {
			n.distance += 2 * MaxRadius * MaxRadius
		}
		if n.Valid() && !b.Terrain.IsLoaded(n.ColumnPos) && !b.loader.failed[n.ColumnPos] {
			b.loader.missing = append(b.loader.missing, n)
			if found++; found == most {
				break
			}
		}
	}
	return found
}

// Load loads columns at once, between ticks, and has mods' generators shape the new ones.
func (b *Binding) Load(columns []terrain.ColumnPos) error {
	l := &b.loader
	err := b.Terrain.Load(columns, func(generated []terrain.ColumnPos) {
		if !l.generated.Type().Handled() {
			return
		}
		b.world.Settle() // what is waiting has nothing to do with these columns
		l.shaping = generated
		for _, pos := range generated {
			l.generated.Post(b.world, ecs.Nobody, abi.ColumnGenerated{Seed: b.config.Seed, Column: abi.ColumnPos(pos)})
		}
		b.world.Settle()
		l.shaping = nil
	})
	for _, pos := range columns {
		if err != nil && !b.Terrain.IsLoaded(pos) {
			l.failed[pos] = true
		}
	}
	return err
}

func (b *Binding) report(err error) {
	if err != nil {
		b.config.Logger.Error(err.Error())
	}
}
