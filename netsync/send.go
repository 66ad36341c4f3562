package netsync

import (
	"slices"

	"github.com/modhost/modhost/netsync/wire"
)

// assembly is the packet that is being put together.
type assembly struct {
	packet wire.Writer
	// changes holds the records of the entities that have changed, and fulls the entities that go in full.
	changes []wire.Ranked
	fulls   []*seen
	// clientHas holds the known entities while references are checked, and is otherwise empty.
	clientHas idSet
	// firstEvents holds, by id, the first of this tick's public events about each entity.
	firstEvents []*event
	candidates  []candidate
	scratch     []byte
	// firstServed takes turns, so that every viewer gets some of a tick's work on terrain.
	firstServed int
}

func (r *Replicator) sendPackets() {
	if r.clients == 0 {
		r.resetEvents()
		return
	}
	r.columns.beginTick(r.terrain, r.world.Now())
	r.addressEvents()
	r.firstServed++
	for i := range r.viewers {
		if v := r.viewers[(r.firstServed+i)%len(r.viewers)]; v.out != nil {
			v.send()
		}
	}
	r.resetEvents()
}

func (v *Viewer) send() {
	v.greet()
	congested := v.checkQueue()
	v.sendTerrain(congested)
	v.renewEventRoom()
	v.sendEvents(beforeUpdates)
	if congested || v.awaitsTerrain() {
		v.missChanges()
	} else {
		v.sendEffectsRecord()
		v.sendEntities()
	}
	v.sendEvents(afterUpdates)
	v.out.flush()
}

// missChanges is for a tick on which the viewer gets no update. Its own replicas just wait.
func (v *Viewer) missChanges() {
	for i := range v.view {
		if s := &v.view[i]; !s.status.is(personal) && v.r.changeSpans[s.id].Len > 0 {
			s.status |= stale
		}
	}
}

func (v *Viewer) sendEntities() {
	r := v.r
	v.capturePersonal()
	budget := 8 * v.entityBudget()
	if v.findDue() > budget || !v.writeUpdates(budget) {
		v.ration(budget)
		v.writeUpdates(8 * wire.MaxServerPayload)
	} else if len(v.waiting) > 0 {
		clear(v.waiting)
	}
	if r.traffic != nil {
		r.traffic.countUpdates(v)
	}
	for _, s := range r.fulls {
		s.status = s.status&^stale | known
	}
	v.removed = v.removed[:0]
	v.out.send(wire.IDEntityUpdates, r.packet.Bytes())
}

// findDue chooses a record for every entity that the client does not have as it is, and returns the bits of the changes.
func (v *Viewer) findDue() (bits int) {
	r := v.r
	r.fulls = r.fulls[:0]
	changes, spans, count, rank := slices.Grow(r.changes[:0], len(v.view))[:len(v.view)], r.changeSpans, 0, uint32(0)
	for i, s := range v.view {
		change := spans[s.id]
		if s.status != known {
			if change = v.changeDue(s); v.fullDue(s) {
				r.fulls = append(r.fulls, &v.view[i])
			}
		}
		changes[count] = wire.Ranked{Rank: rank, Span: change}
		count, rank, bits = count+int(bit(change.Len > 0)), rank+uint32(s.status&known), bits+int(change.Len)
	}
	r.changes = changes[:count]
	return bits
}

// changeDue returns an empty span if the entity has not changed, or the client has nothing to build on.
func (v *Viewer) changeDue(s seen) wire.Span {
	switch s.status & (known | stale | personal) {
	case known:
		return v.r.changeSpans[s.id]
	case known | personal:
		return v.own[s.id].change
	}
	return wire.Span{}
}

func (v *Viewer) fullDue(s seen) bool {
	return s.status&(known|stale) != known && v.r.captured.has(s.id)
}

// writeUpdates writes the EntityUpdates packet, unless its records take more than this many bits.
func (v *Viewer) writeUpdates(budget int) (fits bool) {
	r, w := v.r, &v.r.packet
	w.Reset()
	w.Number(r.world.Now())
	w.Number(v.acknowledged)
	slices.Sort(v.removed)
	w.Number(uint64(len(v.removed)))
	next := worldID
	for _, n := range v.removed {
		w.Number(uint64(n - next))
		next = n + 1
	}
	budget += w.Len()

	w.Number(uint64(len(r.changes)))
	w.CopyRanked(&r.records, r.changes)

	w.Number(uint64(len(r.fulls)))
	next = worldID
	for _, s := range r.fulls {
		if w.Len() > budget {
			return false
		}
		w.Number(uint64(s.id - next))
		w.Flag(!s.status.is(known))
		w.Copy(&r.records, v.fullRecord(*s))
		next = s.id + 1
	}
	return w.Len() <= budget
}

func (v *Viewer) sendEffectsRecord() {
	r := v.r
	if !v.Predicts || !v.recordDue {
		return
	}
	header := wire.EffectsRecord{Tick: r.world.Now(), Acknowledged: v.acknowledged}
	r.scratch, v.recordDue = header.Append(r.scratch[:0]), false
	// A player who is not living gets an empty record.
	if withRecord, err := r.effects.AppendOwnerRecord(r.scratch, v.entity); err == nil {
		r.scratch = withRecord
	}
	v.out.send(wire.IDEffectsRecord, r.scratch)
}

// warn logs a problem with what mods send this viewer, at most once in a while.
func (v *Viewer) warn(problem string) {
	const quietSeconds = 60
	if now := v.r.world.Now(); now >= v.quietUntil {
		v.quietUntil = now + uint64(quietSeconds*v.r.world.TickRate())
		v.r.logger.Warn(problem, "player", v.account.Name.String())
	}
}
