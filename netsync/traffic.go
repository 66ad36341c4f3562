package netsync

import (
	"cmp"
	"maps"
	"slices"

	"github.com/modhost/modhost/netsync/wire"
)

// weighedClients is how many clients' updates are taken apart in one tick. With more, they take turns and stand for the others.
const weighedClients = 16

// traffic counts what clients are sent of each type.
type traffic struct {
	bits   map[string]int64
	scales wire.Scales
	// weights holds the parts of this tick's changes, in the order of their places in the records.
	weights []weight
}

type weight struct {
	at, bits int
	typ      *wire.Type
}

// CountTraffic starts or stops counting for [Replicator.Traffic]. It costs a tick nothing while it is off.
func (r *Replicator) CountTraffic(on bool) {
	r.traffic, r.differ.OnValues = nil, nil
	if !on {
		return
	}
	t := &traffic{bits: map[string]int64{}}
	r.traffic, r.differ.OnValues = t, func(at int, s *wire.State, values []int64) {
		t.scales.Change(r.differ.Catalog, s, values, func(typ *wire.Type, bits int) { t.weights = append(t.weights, weight{at, bits, typ}) })
	}
}

// Traffic returns the bits that the values of each component and event have taken, over all
// clients and before compression, since counting began. With over 16 clients, components' are an estimate.
func (r *Replicator) Traffic() map[string]int64 {
	if r.traffic == nil {
		return nil
	}
	return maps.Clone(r.traffic.bits)
}

// Sent returns the bytes that have been written to all clients, as of the last tick.
func (r *Replicator) Sent() int64 { return r.written }

// countUpdates counts the records of the packet that has just been put together.
func (t *traffic) countUpdates(v *Viewer) {
	r := v.r
	turns := (r.clients + weighedClients - 1) / weighedClients
	if (int(v.entity.Index())+r.firstServed)%turns != 0 {
		return
	}
	count := func(typ *wire.Type, bits int) { t.bits[typ.Schema.Name] += int64(bits * turns) }
	for _, s := range v.view {
		record := v.changeDue(s)
		i, _ := slices.BinarySearchFunc(t.weights, int(record.Start), func(w weight, at int) int { return cmp.Compare(w.at, at) })
		for ; i < len(t.weights) && t.weights[i].at < int(record.Start+record.Len); i++ {
			count(t.weights[i].typ, t.weights[i].bits)
		}
	}
	for _, s := range r.fulls {
		state := r.loadReplica(s.id, &r.former)
		if s.status.is(personal) {
			state = &v.own[s.id].State
		}
		t.scales.Full(r.differ.Catalog, state, count)
	}
}
