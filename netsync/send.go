package netsync

import (
	"slices"

	"github.com/modhost/modhost/netsync/wire"
)

// assembly is the packet that is being put together.
type assembly struct {
	packet wire.Writer
	// changes counts the entities that get a change, and fulls lists those that go in full.
	changes int
	fulls   []*seen
	// special lists those that may need anything but their shared change, and personal those of them that need a replica of the viewer's own.
	special, personal []*seen
	// plain goes along the view with the shared changes, and is lengthy for a special entity.
	plain []wire.Brief
	// clientHas holds the known entities while references are checked, and is otherwise empty.
	clientHas idSet
	// firstEvents holds, by id, the first of this tick's public events about each entity.
	firstEvents                 []*event
	candidates                  []candidate
	scratch                     []byte
	personalLabour, eventLabour labour
	// firstServed takes turns, so that every viewer gets some of the work that a tick has to spare.
	firstServed int
}

func (r *Replicator) sendPackets() {
	if r.clients == 0 {
		r.resetEvents()
		return
	}
	r.columns.beginTick(r.terrain, r.world.Now())
	if r.addressEvents(); r.events.overflowed {
		r.complain(tooLoud, r.blameEvents)
	}
	r.personalLabour, r.eventLabour = newLabour(r.clients), newLabour(r.clients)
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
		if s := &v.view[i]; !s.status.is(personal) && v.r.briefs[s.id] != 0 {
			s.status |= stale
		}
	}
}

func (v *Viewer) sendEntities() {
	r := v.r
	v.findDue()
	budget := 8 * v.entityBudget()
	if !v.writeUpdates(budget) {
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

// findDue chooses a record for every entity that the client does not have as it is.
func (v *Viewer) findDue() {
	r := v.r
	for _, n := range v.owned {
		if s := v.view.find(n); s != nil {
			s.status |= owned
		}
	}
	r.special, r.fulls, r.changes = r.special[:0], r.fulls[:0], 0
	lengthen(&r.plain, len(v.view))
	for i := r.takePlain(v.view, 0); i < len(v.view); i = r.takePlain(v.view, i+1) {
		r.special, r.plain[i] = append(r.special, &v.view[i]), wire.Lengthy
	}
	v.capturePersonal()
	for _, s := range r.special {
		if v.changeDue(*s).Len > 0 {
			r.changes++
		} else if v.fullDue(*s) {
			r.fulls = append(r.fulls, s)
		}
	}
}

// takePlain notes the changes of entities from i on, and returns the place of the first special one.
func (r *Replicator) takePlain(view view, i int) int {
	count, briefs, plain, anyRefers := uint64(0), r.briefs, r.plain[:len(view)], r.anyRefers
	for ; uint(i) < uint(len(view)) && view[i].status == known && (!anyRefers || !r.referring.has(view[i].id)); i++ {
		brief := briefs[view[i].id]
		plain[i], count = brief, count+bit(brief != 0)
	}
	r.changes += int(count)
	return i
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

	w.Number(uint64(r.changes))
	v.writeChanges(budget)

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

// writeChanges names each entity by how many of the client's it skips. It may stop once the packet is past this many bits.
func (v *Viewer) writeChanges(budget int) {
	r, w, skipped := v.r, &v.r.packet, uint64(0)
	for i := 0; w.Len() <= budget; i++ {
		var passed int
		passed, skipped = w.CopyBriefs(r.plain[i:len(v.view)], skipped)
		if i += passed; i == len(v.view) {
			return
		}
		if change := v.changeDue(v.view[i]); change.Len == 0 {
			skipped += bit(v.view[i].status.is(known))
		} else {
			w.Number(skipped)
			w.Copy(&r.records, change)
			skipped = 0
		}
	}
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
	if v.r.world.Now() >= v.quietUntil {
		v.quietUntil = v.r.endOfQuiet()
		v.r.logger.Warn(problem, "player", v.account.Name.String())
	}
}
