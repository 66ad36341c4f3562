package netsync

import (
	"math/bits"
	"slices"

	"github.com/modhost/modhost/netsync/wire"
)

// assembly is the packet that is being put together.
type assembly struct {
	packet wire.Writer
	// changes and fulls hold the entities that get each kind of record.
	changes, fulls idSet
	candidates     []candidate
	scratch        []byte
	// firstServed takes turns, so that every viewer gets some of a tick's work on terrain.
	firstServed int
}

func (r *Replicator) sendPackets() {
	if r.clients == 0 {
		r.events.reset()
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
	r.events.reset()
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
	for i, changed := range v.r.changed {
		v.stale[i] |= changed &^ v.personal[i]
	}
}

func (v *Viewer) sendEntities() {
	r := v.r
	v.capturePersonal()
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
	for i, full := range r.fulls {
		v.known[i] |= full
		v.stale[i] &^= full
	}
	v.removed = v.removed[:0]
	v.out.send(wire.IDEntityUpdates, r.packet.Bytes())
}

// findDue chooses a record for every entity that the client does not have as it is.
func (v *Viewer) findDue() {
	r := v.r
	for i, inView := range v.inView {
		current := v.known[i] &^ v.stale[i]
		r.changes[i], r.fulls[i] = r.changed[i]&current&^v.personal[i], inView&r.captured[i]&^current
	}
	for n, own := range v.own {
		if own.change.Len > 0 && !r.fulls.has(n) {
			r.changes.add(n)
		}
	}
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

	w.Number(uint64(r.changes.count()))
	v.writeChanges()

	w.Number(uint64(r.fulls.count()))
	next = worldID
	for n := range r.fulls.each {
		if w.Len() > budget {
			return false
		}
		w.Number(uint64(n - next))
		w.Flag(!v.known.has(n))
		w.Copy(&r.records, v.fullRecord(n))
		next = n + 1
	}
	return w.Len() <= budget
}

// writeChanges names each entity by how many of the client's it skips, which is mostly none.
func (v *Viewer) writeChanges() {
	r, w, skipped := v.r, &v.r.packet, 0
	for i, changes := range r.changes {
		known := v.known[i]
		if changes == known && skipped == 0 && v.personal[i] == 0 {
			for n := range idsIn(i, changes) {
				w.CopyAfterZero(&r.records, r.changeSpans[n])
			}
			continue
		}
		for n := range idsIn(i, changes) {
			before := uint64(1)<<(n%64) - 1
			w.Number(uint64(skipped + bits.OnesCount64(known&before)))
			w.Copy(&r.records, v.changeRecord(n))
			known, skipped = known&^(before<<1|1), 0
		}
		skipped += bits.OnesCount64(known)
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
	const quietSeconds = 60
	if now := v.r.world.Now(); now >= v.quietUntil {
		v.quietUntil = now + uint64(quietSeconds*v.r.world.TickRate())
		v.r.logger.Warn(problem, "player", v.account.Name.String())
	}
}
