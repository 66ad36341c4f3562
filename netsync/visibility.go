package netsync

import (
	"math"
	"math/bits"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/terrain"
)

// Hysteresis is how many blocks beyond the view radius an entity may go before it leaves the view.
const Hysteresis = 4

// sighting is what one viewer sees.
type sighting struct {
	// placed is false for a viewer without a usable position, who sees only what they own.
	placed bool
	at     place
	radius int // in chunks
	// crowding is the part of that radius in which entities are seen. It is below 1 in a crowd.
	crowding float32
	inView   idSet
	reached  []reach
	// owned lists the entities that the search found to be the player's, and ownedBefore those of the tick before.
	owned, ownedBefore []id
}

// reach is one word of two sets: the entities within the view radius, and those within its hysteresis.
type reach struct{ near, far uint64 }

type place struct{ x, z float32 }

func (p place) distanceSquared(other place) float32 {
	dx, dz := p.x-other.x, p.z-other.z
	return float32(dx*dx) + float32(dz*dz)
}

type search struct {
	grid   grid
	places []place // by id
	// watched holds the entities that some client has in view.
	watched idSet
	// offered holds, during the search, those that any viewer may see.
	offered idSet
	// show and update are the jobs of the search, in so many shares.
	show, update func(share int)
	searchShares int
}

func (r *Replicator) findVisible() {
	if len(r.viewers) == 0 && len(r.entities) == 1 {
		return
	}
	if len(r.viewers) == 0 {
		r.forgetEntities()
		return
	}
	for _, v := range r.viewers {
		v.locate()
	}
	r.grid.build(r.viewers)
	clear(r.found)
	for chunk := range r.networked.Chunks {
		r.searchChunk(chunk)
	}
	r.updateViews()
	clear(r.watched)
	for _, v := range r.viewers {
		for i := 0; v.out != nil && i < len(v.inView); i++ {
			r.watched[i] |= v.inView[i]
		}
	}
	r.releaseIDs()
}

// forgetEntities gives back all memory once the last viewer has left.
func (r *Replicator) forgetEntities() {
	r.networkIDs, r.search, r.assembly = networkIDs{entities: []ecs.Entity{worldID: ecs.Nobody}}, search{}, assembly{}
	r.capture = capture{scribe: scribe{differ: r.differ}}
	r.columns = columnCache{}
	r.makeRoom(1)
}

func (v *Viewer) locate() {
	r := v.r
	v.radius, v.placed, v.owned, v.ownedBefore = r.limits.ViewRadius, false, v.ownedBefore[:0], v.owned
	row, alive := r.world.Row(v.entity)
	if !alive {
		return
	}
	if sight := r.sight.Read(row); sight != nil {
		v.radius = int(min(sight[0].Radius, uint32(v.radius)))
	}
	if p := r.position.Read(row); p != nil {
		v.at = place{p[0].X, p[0].Z}
		v.placed = v.at.usable()
	}
}

// usable leaves out what is no number, or so far out that a block is below the precision.
func (p place) usable() bool { return math.Abs(float64(p.x)) < 1<<26 && math.Abs(float64(p.z)) < 1<<26 }

// lookout returns the viewer as the search needs it.
func (v *Viewer) lookout() lookout {
	near := float32(float32(v.radius*terrain.ChunkSize) * v.crowding)
	return lookout{place: v.at, near: float32(near * near), far: float32((near + Hysteresis) * (near + Hysteresis)), reached: &v.reached}
}

func (r *Replicator) searchChunk(chunk ecs.Chunk) {
	entities, positions := chunk.Entities(), r.position.Read(chunk)
	if !chunk.Has(r.concealed) {
		for i := range positions {
			r.offer(entities[i], place{positions[i].X, positions[i].Z})
		}
	}
	for i, account := range r.account.Read(chunk) {
		if v := r.byPlayer[account.Player]; v != nil && v.entity == entities[i] {
			v.claim(entities[i], nil)
		}
	}
	for i, owner := range r.ownedBy.Read(chunk) {
		if v := r.byPlayer[owner.Player]; v != nil && v.entity != entities[i] && positions == nil {
			v.claim(entities[i], nil)
		} else if v != nil && v.entity != entities[i] {
			v.claim(entities[i], &positions[i])
		}
	}
}

// offer notes an entity that some viewer's sight may reach.
func (r *Replicator) offer(e ecs.Entity, at place) {
	if r.grid.admit(at) {
		n := r.meet(e, at) // which may lengthen the sets
		r.offered.add(n)
	}
}

func (r *Replicator) updateViews() {
	if r.show == nil {
		r.show, r.update = r.showOffered, func(share int) {
			for i := share; i < len(r.viewers); i += r.searchShares {
				r.viewers[i].updateView()
			}
		}
	}
	r.searchShares = r.sharesOf(len(r.entities))
	r.world.Share(r.searchShares, r.show)
	r.world.Share(r.searchShares, r.update)
}

// showOffered goes in order of id, so that each viewer's sets are written from start to end.
func (r *Replicator) showOffered(share int) {
	for word := len(r.offered) * share / r.searchShares; word < len(r.offered)*(share+1)/r.searchShares; word++ {
		for n := range idsIn(word, r.offered[word]) {
			at := r.places[n]
			for _, i := range r.grid.near(at) {
				r.grid.lookouts[i].see(n, at)
			}
		}
		r.offered[word] = 0
	}
}

func (r *Replicator) meet(e ecs.Entity, at place) id {
	n := r.idOf(e)
	if n == worldID {
		n = r.assignID(e)
	}
	r.found.add(n)
	r.places[n] = at
	return n
}

// claim notes an entity of the player's. One with no position is always in view.
func (v *Viewer) claim(e ecs.Entity, position *abi.Position) {
	l, at := v.lookout(), v.at
	if position != nil {
		if at = (place{position.X, position.Z}); !v.placed || !(at.distanceSquared(v.at) <= l.far) {
			return
		}
	} else if e != v.entity && len(v.owned) >= v.r.limits.Entities/2 {
		return
	}
	n := v.r.meet(e, at)
	v.owned = append(v.owned, n)
	if position == nil {
		v.reached[n/64].near |= 1 << (n % 64)
	} else {
		l.see(n, at)
	}
}

func (v *Viewer) updateView() {
	v.removedEarlier = len(v.removed)
	reached := v.reached[:len(v.inView)]
	reached[0].near |= 1 << worldID
	count := 0
	for i, was := range v.inView {
		reached[i].near |= reached[i].far & was
		count += bits.OnesCount64(reached[i].near)
	}
	v.adaptToCrowd(count - 1)
	for i, was := range v.inView {
		now := reached[i].near
		if v.inView[i], reached[i] = now, (reach{}); was&^now != 0 {
			v.forget(i, was&^now)
		}
	}
}

// adaptToCrowd shortens the viewer's sight while too many are in it, and meanwhile leaves the farthest out.
func (v *Viewer) adaptToCrowd(count int) {
	most := v.r.limits.Entities
	if count <= most {
		if count < most-most/8 {
			v.crowding = min(1, float32(v.crowding*1.01)+0.001)
		}
		return
	}
	// Counting by rings finds the nearest without sorting.
	const rings = 256
	var inRing [rings]int
	scale, self := (rings-1)/v.lookout().far, v.r.idOf(v.entity)
	eachOther := func(visit func(n id, ring int)) {
		for i := range v.reached {
			for n := range idsIn(i, v.reached[i].near) {
				if n != worldID && n != self {
					visit(n, int(uint8(int32(v.r.places[n].distanceSquared(v.at)*scale))))
				}
			}
		}
	}
	eachOther(func(_ id, ring int) { inRing[ring]++ })
	last, room := 0, most-1
	for ; last < rings-1 && inRing[last] <= room; last++ {
		room -= inRing[last]
	}
	eachOther(func(n id, ring int) {
		if ring == last && room > 0 {
			room--
		} else if ring >= last {
			v.reached[n/64].near &^= 1 << (n % 64)
		}
	})
	if v.radius > 0 {
		v.crowding = max(0, min(v.crowding, (float32(math.Sqrt(float64(float32(last)/scale)))-Hysteresis)/float32(v.radius*terrain.ChunkSize)))
	}
}
