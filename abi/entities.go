package abi

import "github.com/modhost/modhost/schema"

// Spawn makes an entity, which takes the next provisional handle.
type Spawn struct {
	// The components that it starts with.
	Bundle uint32
	// Observers are told Load, not Spawn.
	Load bool
}

// Clone makes an entity with a copy of each of the source's components that this
// mod may write. It takes the next provisional handle.
type Clone struct {
	// The entity to copy. If it has gone, nothing is made.
	Source Entity
	// Observers are told Load, not Spawn.
	Load bool
}

// SpawnPrefab makes an entity from a prefab. It takes the next provisional handle.
type SpawnPrefab struct {
	// The prefab.
	Prefab PrefabID
}

// Despawn removes an entity.
type Despawn struct {
	// The entity.
	Entity Entity
	// Observers are told Unload, not Remove.
	Unload bool
}

// Add gives an entity a component unless it has it. The tail is the value, or
// empty for the owner's default.
type Add struct {
	// The entity.
	Entity Entity
	// The component.
	Type uint32
}

// Put gives an entity a component, or replaces its value. The tail is the value.
type Put struct {
	// The entity.
	Entity Entity
	// The component.
	Type uint32
}

// Remove takes a component from an entity.
type Remove struct {
	// The entity.
	Entity Entity
	// The component.
	Type uint32
}

// Send sends an event. The tail is its value.
type Send struct {
	// The entity that it is for, or nobody for the world.
	Entity Entity
	// The event.
	Type uint32
	// Ticks to wait. With 0, it is handled when this stage's commands have landed.
	Delay uint32
}

// BatchEntities lists the entities of the batch in progress, one a row.
type BatchEntities struct{}

// Get reads a component of each entity. The system must have declared it, as a
// column or for look-ups.
type Get struct {
	// The component.
	Type uint32
}

// Matches tells whether each entity exists and matches a filter.
type Matches struct {
	// The filter.
	Filter uint32
}

// Count counts the entities that matched a filter when the stage began.
type Count struct {
	// The filter.
	Filter uint32
}

// Select lists the entities that matched a filter when the stage began.
type Select struct {
	// The filter.
	Filter uint32
}

// WhyGone tells how each entity was removed, if that was recently or the host has unloaded it.
type WhyGone struct{}

// Removal is how an entity was removed.
type Removal struct {
	// The tick on which it went, or 0 if it was unloaded long ago.
	Tick uint64
	// Remove or Unload.
	Reason Reason
	// The system that removed it, or nothing for the host.
	By schema.Text[[128]byte]
}

// Within finds the entities within a distance of each point.
type Within struct {
	// What they must match.
	Filter uint32
	// The greatest distance.
	Radius float32
}

// InBox finds the entities inside each box, edges included.
type InBox struct {
	// What they must match.
	Filter uint32
}

// Nearest finds the entities nearest to each point, nearest first. An entity at
// the point itself counts.
type Nearest struct {
	// What they must match.
	Filter uint32
	// How many to find at most.
	Limit uint32
	// The greatest distance, which may be infinite.
	Radius float32
}

// Bounds is a box along the axes.
type Bounds struct {
	// The corner with the least coordinates.
	Min Vec3
	// The opposite corner.
	Max Vec3
}

// Found is an entity that a spatial look-up found.
type Found struct {
	// The entity.
	Entity Entity
	// Where it was when the stage began.
	Position Vec3
	// The square of its distance from the point, or 0 for a box.
	DistanceSquared float32
}

// Position is where an entity is, in blocks. Spatial look-ups find entities by it.
type Position struct {
	// East.
	X float32 `wire:"precision=0.015625"`
	// Up.
	Y float32 `wire:"precision=0.015625"`
	// South.
	Z float32 `wire:"precision=0.015625"`
}

// Velocity is how fast an entity moves, in blocks a second. Moving it is left to a mod or the embedder.
type Velocity struct {
	// East.
	X float32
	// Up.
	Y float32
	// South.
	Z float32
}

// NonTicking hides an entity from systems that run on the tick, unless their query names it.
type NonTicking struct{}
