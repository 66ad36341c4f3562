package netsync

import (
	"cmp"
	"maps"
	"slices"

	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/terrain"
)

const (
	// columnsPerTick is the most that one viewer is sent, if its queue has room.
	columnsPerTick = 32
	// Entities wait for the terrain within arrivalRadius chunks, but for no more than arrivalSeconds.
	arrivalRadius  = 4
	arrivalSeconds = 3
)

// terrainView is the terrain that one client has.
type terrainView struct {
	// sent holds the columns that it has, each with whether it is up to date.
	sent map[terrain.ColumnPos]bool
	// wanted lists the columns to send, nearest first, as seen from centre. It is listed again unless planned.
	wanted  []terrain.ColumnPos
	centre  terrain.ColumnPos
	reach   int
	planned bool

	joinedOn uint64
	arrived  bool
}

func (v *Viewer) sendTerrain(congested bool) {
	v.sendBlockChanges(congested)
	if centre := (terrain.ColumnPos{X: int32(cellOf(v.at.x)), Z: int32(cellOf(v.at.z))}); !v.placed {
		v.plan(v.centre, -1)
	} else {
		v.plan(centre, v.radius)
	}
	if congested {
		for at := range v.unshown {
			v.outdate(at.Column())
		}
	} else {
		v.sendColumns()
		v.sendShown()
	}
	if len(v.unshown) > 0 {
		v.dropShownOutOfView()
		v.unshown = map[terrain.Pos]struct{}{}
	}
}

func (v *Viewer) sendBlockChanges(congested bool) {
	for _, at := range v.r.columns.order {
		changes := v.r.columns.changed[at]
		v.reshow(at, changes.blocks)
		switch {
		case !v.sent[at]:
		case changes.whole || congested:
			v.outdate(at)
		default:
			for _, p := range changes.encode() {
				v.out.share(p)
			}
		}
	}
}

func (v *Viewer) outdate(at terrain.ColumnPos) {
	if v.sent[at] {
		v.sent[at], v.planned = false, false
	}
}

func (v *Viewer) distance(at terrain.ColumnPos) int64 {
	dx, dz := int64(at.X)-int64(v.centre.X), int64(at.Z)-int64(v.centre.Z)
	return dx*dx + dz*dz
}

func (v *Viewer) within(at terrain.ColumnPos, radius int) bool {
	return radius >= 0 && at.Valid() && at.Within(radius, v.centre)
}

// plan unloads the columns that are a chunk beyond the view, and lists those that are missing from it.
func (v *Viewer) plan(centre terrain.ColumnPos, radius int) {
	if v.planned && centre == v.centre && radius == v.reach {
		return
	}
	v.centre, v.reach, v.planned, v.wanted = centre, radius, true, v.wanted[:0]
	maps.DeleteFunc(v.sent, func(at terrain.ColumnPos, current bool) bool {
		kept := v.within(at, radius) || current && radius >= 0 && v.within(at, radius+1)
		if !kept {
			v.out.send(wire.IDUnloadChunk, wire.AppendFixed(nil, wire.UnloadChunk(at)))
		}
		return !kept
	})
	v.dropShownOutOfView()
	for dz := -radius; dz <= radius; dz++ {
		for dx := -radius; dx <= radius; dx++ {
			if at := (terrain.ColumnPos{X: centre.X + int32(dx), Z: centre.Z + int32(dz)}); v.within(at, radius) && !v.sent[at] {
				v.wanted = append(v.wanted, at)
			}
		}
	}
	slices.SortStableFunc(v.wanted, func(a, b terrain.ColumnPos) int { return cmp.Compare(v.distance(a), v.distance(b)) })
}

func (v *Viewer) sendColumns() {
	if len(v.wanted) == 0 {
		return
	}
	// Sizes before compression say little of the cost, so a client with credit gets at least one column.
	room := min(columnsPerTick, int(v.credit*columnsPerTick+int64(v.bytesPerTick())-1)/v.bytesPerTick())
	v.wanted = slices.DeleteFunc(v.wanted, func(at terrain.ColumnPos) bool {
		if room <= 0 || !v.r.terrain.IsLoaded(at) {
			return false
		}
		chunks := v.r.columns.chunks(at, v.r.terrain.Column(at))
		if room--; chunks == nil || v.queueFull() {
			room = 0
			return false
		}
		for _, p := range chunks {
			v.out.share(p)
		}
		for shown := range v.shown[at] {
			v.unshown[shown] = struct{}{}
		}
		v.sent[at] = true
		return true
	})
}

// Hurry has the client sent entities at once, without waiting for the ground around them.
func (v *Viewer) Hurry() { v.arrived = true }

// awaitsTerrain reports whether the client has yet to get the ground around where it joined.
func (v *Viewer) awaitsTerrain() bool {
	v.arrived = v.arrived || len(v.wanted) == 0 || !v.within(v.wanted[0], arrivalRadius) ||
		v.r.world.Now()-v.joinedOn > uint64(arrivalSeconds*v.r.world.TickRate())
	return !v.arrived
}
