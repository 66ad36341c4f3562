package netsync

import (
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
	// near and far are the squares of the distances at which entities enter and leave the view.
	near, far float32
	// cells lists those of the grid that the view touches.
	cells []uint16
	view  view
	// owned lists the entities that the search found to be the player's, and ownedBefore those of the tick before.
	// ownedNear lists those of them that are near enough to enter the view.
	owned, ownedBefore, ownedNear []id
}

type search struct {
	grid   grid
	places []place // by id
	// offered holds the entities that any viewer may see, and watched those that some client has in view.
	offered, watched idSet
	// Each lookout updates a share of the viewers.
	lookouts     []*lookout
	look         func(share int)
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
	r.grid.reset()
	for _, v := range r.viewers {
		v.locate()
		r.grid.open(v.cells)
	}
	clear(r.found)
	clear(r.offered)
	for chunk := range r.networked.Chunks {
		r.searchChunk(chunk)
	}
	r.grid.sort()
	r.updateViews()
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
	v.owned, v.ownedBefore, v.ownedNear = v.ownedBefore[:0], v.owned, v.ownedNear[:0]
	v.radius, v.placed, v.cells = r.limits.ViewRadius, false, v.cells[:0]
	if row, alive := r.world.Row(v.entity); alive {
		if sight := r.sight.Read(row); sight != nil {
			v.radius = int(min(sight[0].Radius, uint32(v.radius)))
		}
		if p := r.position.Read(row); p != nil {
			v.at = place{p[0].X, p[0].Z}
			v.placed = v.at.usable()
		}
	}
	if v.near, v.far = -1, -1; v.placed {
		reach := float32(float32(v.radius*terrain.ChunkSize) * v.crowding)
		v.near, v.far = float32(reach*reach), float32((reach+Hysteresis)*(reach+Hysteresis))
		v.cells = appendCells(v.cells, v.at, v.far)
	}
}

func (r *Replicator) searchChunk(chunk ecs.Chunk) {
	entities, positions := chunk.Entities(), r.position.Read(chunk)
	if !chunk.Has(r.concealed) {
		r.offer(entities, positions)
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

// offer notes the entities that some viewer's sight may reach.
func (r *Replicator) offer(entities []ecs.Entity, positions []abi.Position) {
	for i := range positions {
		at := place{positions[i].X, positions[i].Z}
		if !at.usable() {
			continue
		}
		if cell, admitted := r.grid.admit(at); admitted {
			n := r.meet(entities[i], at) // which may lengthen the sets
			r.offered.add(n)
			r.grid.added = append(r.grid.added, spot{at, n, cell})
		}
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
	at := v.at
	if position != nil {
		if at = (place{position.X, position.Z}); !(at.distanceSquared(v.at) <= v.far) {
			return
		}
	} else if e != v.entity && len(v.owned) >= v.r.limits.Entities/2 {
		return
	}
	n := v.r.meet(e, at)
	if v.owned = append(v.owned, n); position == nil || at.distanceSquared(v.at) <= v.near {
		v.ownedNear = append(v.ownedNear, n)
	}
}

func (r *Replicator) updateViews() {
	if r.look == nil {
		r.look = func(share int) {
			l := r.lookouts[share]
			l.begin(len(r.taken))
			for i := share; i < len(r.viewers); i += r.searchShares {
				l.updateView(r.viewers[i])
			}
		}
	}
	for r.searchShares = r.sharesOf(len(r.entities)); len(r.lookouts) < r.searchShares; {
		r.lookouts = append(r.lookouts, &lookout{})
	}
	r.world.Share(r.searchShares, r.look)
	clear(r.watched)
	for _, l := range r.lookouts[:r.searchShares] {
		for i, word := range l.watched {
			r.watched[i] |= word
		}
	}
}
