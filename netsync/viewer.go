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
	// removed lists the entities that the client has yet to be told have gone.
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
	v.view, v.crowding, v.joinedOn = view{{id: worldID}}, 1, r.world.Now()
	v.own, v.disguises = map[id]*ownReplica{}, map[ecs.Entity][]disguise{}
	v.sent, v.shown, v.unshown = map[terrain.ColumnPos]bool{}, map[terrain.ColumnPos]map[terrain.Pos]shownBlock{}, map[terrain.Pos]struct{}{}
	return v
}

// inherit goes on from the player's last connection, since mods do not hear of the new one.
func (v *Viewer) inherit(old *Viewer) {
	v.sighting, v.shownBlocks, v.disguises, v.disguiseBytes = old.sighting, old.shownBlocks, old.disguises, old.disguiseBytes
	for i := range v.view {
		v.view[i].status &= disguised
	}
}

// startAfresh is for new content, in which nothing that the client has is a base to build on.
func (v *Viewer) startAfresh() {
	v.hasSchemas, v.recordDue = false, true
	for i := range v.view {
		v.view[i].status = v.view[i].status&^personal | stale
	}
	clear(v.own)
	v.dropUnknownDisguises()
}

// Entity returns the player's entity.
func (v *Viewer) Entity() ecs.Entity { return v.entity }

// Sees reports whether the entity was in view at the end of the last tick.
func (v *Viewer) Sees(e ecs.Entity) bool {
	n := v.r.idOf(e)
	return n != worldID && v.view.find(n) != nil
}

// Resolve returns the entity in view that has a network id, or nobody.
func (v *Viewer) Resolve(networkID uint64) ecs.Entity {
	if networkID >= uint64(len(v.r.entities)) || v.view.find(id(networkID)) == nil {
		return ecs.Nobody
	}
	return v.r.entities[networkID]
}

// Acknowledge notes that the client's messages up to this one have been handled.
func (v *Viewer) Acknowledge(sequence uint64) { v.acknowledged, v.recordDue = sequence, true }

// knownID returns the id by which the client has an entity, or worldID.
func (v *Viewer) knownID(e ecs.Entity) id {
	if n := v.r.idOf(e); n != worldID && v.view.knows(n) {
		return n
	}
	return worldID
}

// forget takes an entity that has left the view from what the client has.
func (v *Viewer) forget(s *seen) {
	if s.status.is(known) {
		v.removed = append(v.removed, s.id)
	}
	delete(v.waiting, s.id)
	delete(v.own, s.id)
	s.status &= disguised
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
