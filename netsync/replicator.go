package netsync

import (
	"errors"
	"log/slog"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/terrain"
)

// The groups that end each tick, in order. A system in one runs just before that step.
const (
	FindVisible  = "FindVisible"
	QueueUpdates = "QueueUpdates"
	SendPackets  = "SendPackets"
)

// Limits bound what each viewer gets.
type Limits struct {
	// ViewRadius is the farthest that a viewer may see, in chunks.
	ViewRadius int
	// Entities is the most that one viewer has in view. Where there are more, it sees less far.
	Entities int
	// BytesPerSecond is the budget of one client.
	BytesPerSecond int
}

// Replicator keeps the clients of one world up to date. Use it between ticks, or from actions and phases.
type Replicator struct {
	world   *ecs.World
	effects *effects.Engine
	terrain *terrain.World
	content *Content
	limits  Limits
	logger  *slog.Logger
	builtins

	viewers  []*Viewer
	byEntity map[ecs.Entity]*Viewer
	byPlayer map[abi.PlayerID]*Viewer
	// clients counts the viewers that have an outbox.
	clients int

	networkIDs
	search
	capture
	assembly
	events  eventLog
	columns columnCache
	// traffic is nil unless it is being counted.
	traffic *traffic
	written int64
	// quietUntil holds the tick from which each complaint may be logged again.
	quietUntil map[overwork]uint64
}

type builtins struct {
	position  ecs.Component[abi.Position]
	account   ecs.Component[abi.Account]
	ownedBy   ecs.Component[abi.OwnedBy]
	sight     ecs.Component[abi.EntityViewer]
	concealed ecs.Component[abi.Concealed]
	living    ecs.Component[abi.Living]
	model     ecs.Component[abi.Model]
	// networked matches whatever a client could see.
	networked *ecs.Query
}

// New returns a replicator for a world that has the types of [abi.Builtins], and has not started.
func New(world *ecs.World, logger *slog.Logger) (*Replicator, error) {
	r := &Replicator{world: world, logger: logger, byEntity: map[ecs.Entity]*Viewer{}, byPlayer: map[abi.PlayerID]*Viewer{}, quietUntil: map[overwork]uint64{}}
	err := errors.Join(
		r.position.Bind(world), r.account.Bind(world), r.ownedBy.Bind(world), r.sight.Bind(world),
		r.concealed.Bind(world), r.living.Bind(world), r.model.Bind(world))
	if err != nil {
		return nil, err
	}
	r.networked = world.Query(ecs.Or(ecs.Has(r.position), ecs.Has(r.account), ecs.Has(r.ownedBy)))
	r.entities = []ecs.Entity{worldID: ecs.Nobody}
	r.makeRoom(1)
	r.events.subjects, r.events.gone = map[ecs.Entity]bool{}, map[id]*Viewer{}
	world.Tap(r.hear)
	return r, nil
}

// AddPhases makes the replicator run on each tick, after the phases that the world has so far.
func (r *Replicator) AddPhases() error {
	return errors.Join(
		r.world.AddPhase(FindVisible, r.findVisible),
		r.world.AddPhase(QueueUpdates, r.queueUpdates),
		r.world.AddPhase(SendPackets, r.sendPackets),
	)
}

// Serve starts sending this content, in place of any before it. Clients get its schemas, and then each entity afresh.
func (r *Replicator) Serve(content *Content, engine *effects.Engine, land *terrain.World, limits Limits) {
	r.content, r.effects, r.terrain, r.limits = content, engine, land, limits
	r.shapes, r.differ.Catalog = nil, content.catalog
	clear(r.captured)
	for _, v := range r.viewers {
		v.startAfresh()
	}
}

// Catalog returns the types and assets that are being sent.
func (r *Replicator) Catalog() *wire.Catalog { return r.content.catalog }

// Join makes a viewer of an entity that has an Account. With a nil outbox, it only sees, and nothing is sent.
// It takes the place of any viewer that the entity is, and keeps what that one saw and was shown.
func (r *Replicator) Join(player ecs.Entity, out *Outbox) (*Viewer, error) {
	account, err := r.account.Of(r.world, player)
	if err != nil {
		return nil, err
	}
	v := newViewer(r, player, account, out)
	switch old := r.byPlayer[account.Player]; {
	case old == nil:
		r.viewers = append(r.viewers, v)
	case old.entity != player:
		return nil, errors.New("another entity is that player's viewer already")
	default:
		v.inherit(old)
		if r.viewers[slices.Index(r.viewers, old)] = v; old.out != nil {
			r.clients--
		}
	}
	r.byEntity[player], r.byPlayer[account.Player] = v, v
	if out != nil {
		r.clients++
	}
	return v, nil
}

// Leave forgets a viewer. Its outbox stays as it is.
func (r *Replicator) Leave(v *Viewer) {
	r.viewers = slices.DeleteFunc(r.viewers, func(other *Viewer) bool { return other == v })
	delete(r.byEntity, v.entity)
	delete(r.byPlayer, v.account.Player)
	if v.out != nil {
		r.clients--
	}
}

// Viewer returns the viewer that a player's entity is, or nil.
func (r *Replicator) Viewer(player ecs.Entity) *Viewer { return r.byEntity[player] }

// Viewers lists them in the order in which they joined. Do not change the list.
func (r *Replicator) Viewers() []*Viewer { return r.viewers }

// NetworkID returns the number by which clients know an entity, if it is near any viewer.
func (r *Replicator) NetworkID(e ecs.Entity) (uint32, bool) { return r.idOf(e), r.idOf(e) != worldID }
