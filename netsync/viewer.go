package netsync

import (
	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/terrain"
)

// Viewer is a player who sees part of the world.
type Viewer struct {
	// Predicts asks for the record of the player's own effects, whenever it changes.
	Predicts bool

	r       *Replicator
	entity  ecs.Entity
	account abi.Account
	out     *Outbox

	sighting
	// known holds the entities that the client has, and stale those of them whose last change it has missed.
	known, stale idSet
	// removed lists those that it has yet to be told have gone.
	removed []id
	// removedEarlier is how many of them left before this tick.
	removedEarlier int
	// waiting holds the tick since which each entity has been left out for want of budget.
	waiting map[id]uint64
	personalView
	terrainView
	shownBlocks
	inbox
	allowance

	greeted, hasSchemas bool
	sentRadius          int
	acknowledged        uint64
	recordDue           bool
}

func newViewer(r *Replicator, e ecs.Entity, account abi.Account, out *Outbox) *Viewer {
	v := &Viewer{r: r, entity: e, account: account, out: out, waiting: map[id]uint64{}, sentRadius: -1, recordDue: true}
	v.crowding, v.joinedOn = 1, r.world.Now()
	v.own, v.disguises = map[id]*ownReplica{}, map[ecs.Entity][]disguise{}
	v.sent, v.shown, v.unshown = map[terrain.ColumnPos]bool{}, map[terrain.ColumnPos]map[terrain.Pos]shownBlock{}, map[terrain.Pos]struct{}{}
	v.makeRoom(len(r.taken))
	return v
}

// inherit goes on from the player's last connection, since mods do not hear of the new one.
func (v *Viewer) inherit(old *Viewer) {
	v.sighting, v.shownBlocks, v.disguises, v.disguiseBytes = old.sighting, old.shownBlocks, old.disguises, old.disguiseBytes
}

func (v *Viewer) makeRoom(words int) {
	lengthen(&v.inView, words)
	lengthen(&v.reached, words)
	if v.out != nil {
		lengthen(&v.known, words)
		lengthen(&v.stale, words)
		lengthen(&v.personal, words)
	}
}

// startAfresh is for new content, in which nothing that the client has is a base to build on.
func (v *Viewer) startAfresh() {
	v.hasSchemas, v.recordDue = false, true
	copy(v.stale, v.known)
	clear(v.personal)
	clear(v.own)
	v.dropUnknownDisguises()
}

// Entity returns the player's entity.
func (v *Viewer) Entity() ecs.Entity { return v.entity }

// Sees reports whether the entity was in view at the end of the last tick.
func (v *Viewer) Sees(e ecs.Entity) bool {
	n := v.r.idOf(e)
	return n != worldID && v.inView.has(n)
}

// Resolve returns the entity in view that has a network id, or nobody.
func (v *Viewer) Resolve(networkID uint64) ecs.Entity {
	if networkID >= uint64(len(v.r.entities)) || !v.inView.has(id(networkID)) {
		return ecs.Nobody
	}
	return v.r.entities[networkID]
}

// Acknowledge notes that the client's messages up to this one have been handled.
func (v *Viewer) Acknowledge(sequence uint64) { v.acknowledged, v.recordDue = sequence, true }

// knownID returns the id by which the client has an entity, or worldID.
func (v *Viewer) knownID(e ecs.Entity) id {
	if n := v.r.idOf(e); v.known.has(n) {
		return n
	}
	return worldID
}

// forget takes the entities of word i that have left the view from what the client has.
func (v *Viewer) forget(i int, left uint64) {
	if v.out == nil {
		return
	}
	for n := range idsIn(i, left) {
		if v.known.has(n) {
			v.removed = append(v.removed, n)
		}
		delete(v.waiting, n)
		delete(v.own, n)
	}
	v.known[i] &^= left
	v.stale[i] &^= left
	v.personal[i] &^= left
}

// greet sends what must come before anything else.
func (v *Viewer) greet() {
	if !v.greeted {
		v.out.sendJSON(wire.IDSetClientID, wire.Welcome{
			ClientID: v.r.idOf(v.entity), Player: uint64(v.account.Player), Name: v.account.Name.String(), Handle: uint64(v.entity), EffectsSeed: v.r.effects.Seed(),
		})
	}
	if v.radius != v.sentRadius {
		v.out.send(wire.IDViewRadius, wire.AppendFixed(nil, wire.ViewRadius{Radius: int32(v.radius)}))
	}
	if !v.hasSchemas {
		v.out.share(v.r.content.schemas)
		v.out.share(v.r.content.textsIn(v.account.Locale.String()))
	}
	v.greeted, v.sentRadius, v.hasSchemas = true, v.radius, true
}
