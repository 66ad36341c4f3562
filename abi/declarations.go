package abi

import "github.com/modhost/modhost/schema"

// DeclareType declares the next type; types are numbered from 1. The tail is
// its name: "Energy" for one that the mod owns, "acme:core/Energy" for a
// dependency's, or "host/Position" for the host's.
type DeclareType struct {
	// Bytes in one value, as this mod lays it out.
	Size uint32
	// What the type is for.
	Role Role
	// Other mods may read it, but not write, add, remove or send it.
	ReadOnly bool
	// Handlers may change or cancel this event.
	Cancellable bool
}

// Role says what a type is for.
type Role uint8

const (
	// Data on entities.
	RoleComponent Role = iota
	// A message to an entity or to the world.
	RoleEvent
	// One value for the whole world.
	RoleResource
	// A resource that the operator fills in, and that no system writes.
	RoleSettings
	// The parameters of a condition.
	RoleParameters
	// A kind of asset, which any mod's JSON files can add to.
	RoleAsset
)

// DeclareField adds a field to the latest type, in order of offset. The tail is
// its name. Nested structs and arrays of structs are flattened: "Home.X", "Slots.2.Item".
type DeclareField struct {
	// Bytes from the start of the value.
	Offset uint32
	// An array's length, a text's capacity in bytes, or 1.
	Count uint32
	// The type of its elements.
	Kind schema.Kind
	// For an asset reference, the kind of asset, or nothing for any.
	AssetKind schema.Text[[128]byte]
}

// DeclareDefault gives the latest type its default value, which is the tail.
// Without it the default is all zeros.
type DeclareDefault struct{}

// DeclareFolder says where the files of the latest type, a kind of asset, are.
// The tail is a path such as "Server/Loot".
type DeclareFolder struct{}

// DeclareRename tells a reload where the latest type's data comes from. The tail
// is the present name of a field or nested struct, or empty if the type itself was renamed.
type DeclareRename struct {
	// The name that it had before.
	Former schema.Text[[128]byte]
}

// DeclareHandling says where the values of the latest type go. Without it, they are saved, and no client sends or receives them.
type DeclareHandling struct {
	// Which clients receive this component, resource or event.
	Audience Audience
	// Clients may send this event, which then comes from their player's entity.
	FromClients bool
	// The values of this component or resource are not hashed, and return to their defaults when a save is loaded.
	Unsaved bool
}

// Audience is which clients receive a type.
type Audience uint8

const (
	// None.
	AudienceNobody Audience = iota
	// That of the player who owns the entity.
	AudienceOwner
	// All that see the entity. Every client gets a resource, and an event for the world.
	AudienceViewers
)

// DeclareWire says how a field of the latest type travels to clients. The tail is
// the name of a field that has been declared, or of a nested struct for all that is in it.
type DeclareWire struct {
	// The step to which floats are rounded, or 0 for exact values.
	Precision float64
	// Who it is kept from.
	Secrecy Secrecy
}

// Secrecy narrows the audience of one field.
type Secrecy uint8

const (
	// It goes to the type's whole audience.
	SecrecyNone Secrecy = iota
	// It goes only to the entity's owner.
	SecrecyOwner
	// It goes to no client, and no client can set it.
	SecrecyServer
)

// DeclareDiscard lets a reload or a load drop stored values of the latest type that no longer fit.
// The tail is the name that the field or nested struct had.
type DeclareDiscard struct{}

// DeclareResidence lets the host keep whole columns in the reserved buffer between runs, and copy them in only when they
// have changed. The buffer may then be tens of megabytes, and the module must not write to it outside a batch's own slots.
type DeclareResidence struct {
	// The module never writes to a column that it has not declared Write, so those may be kept too.
	ConstantReads bool
}

// DeclareAsset names an asset that the mod uses, so that a missing one is a load
// error. The tail is its id.
type DeclareAsset struct {
	// The kind of asset, such as "Effect".
	Kind schema.Text[[128]byte]
}

// DeclareFilter declares the next filter; filters are numbered from 1, and
// filter 0 matches every entity.
type DeclareFilter struct {
	// A type for Has; otherwise an earlier filter.
	A uint32
	// An earlier filter, for And and Or.
	B uint32
	// How it combines A and B.
	Op FilterOp
}

// FilterOp is one step of a filter.
type FilterOp uint8

const (
	// The entity has component A.
	FilterOpHas FilterOp = iota
	// Both A and B match.
	FilterOpAnd
	// A or B matches.
	FilterOpOr
	// A does not match.
	FilterOpNot
)

// DeclareBundle declares the next bundle, a set of components to spawn together.
// Bundles are numbered from 1, and bundle 0 is empty.
type DeclareBundle struct{}

// DeclareBundleValue adds a component to the latest bundle. The tail is its value.
type DeclareBundleValue struct {
	// The component.
	Type uint32
}

// DeclareSystem declares the next system; systems are numbered from 1. The tail
// is its name, which for a condition is the Id that effect files use.
type DeclareSystem struct {
	// The event that it handles, the component that it observes, or a condition's parameters. Otherwise 0.
	Subject uint32
	// What entities must match, besides having its columns.
	Filter uint32
	// It runs on ticks that are a multiple of this. 0 means 1.
	Every uint32
	// What makes it run.
	Trigger Trigger
	// It is given one row at a time, and sees its own commands.
	Serial bool
	// Its rows may be split among instances.
	Parallel bool
	// If it faults, or its mod is quarantined, the event is cancelled.
	FailClosed bool
	// It makes spatial look-ups.
	Spatial bool
}

// Trigger says what makes a system run, and what its rows are.
type Trigger uint8

const (
	// The tick. A row is an entity.
	TriggerTick Trigger = iota
	// The world's first tick. A row is an entity.
	TriggerStartup
	// Events. A row is an event; if it is cancellable, it may be changed, and setting its flag cancels it.
	TriggerEvent
	// Events that every handler has seen. The flag is set if the event was cancelled.
	TriggerOutcome
	// Like Outcome, for the events that this mod sent.
	TriggerOwnOutcome
	// A component coming or going. The subject is its value then, and the flag is the Reason.
	TriggerObserve
	// An effect's condition. The subject is its parameters; set the flag where it holds.
	TriggerCondition
)

// DeclareAccess says how the latest system uses a type.
type DeclareAccess struct {
	// The component or resource.
	Type uint32
	// How it is used.
	Use Use
	// A column or resource is copied back after each batch.
	Write bool
	// Entities without this column's component match too.
	Optional bool
}

// Use is a way in which a system uses a type.
type Use uint8

const (
	// The component is a column, and takes a slot.
	UseColumn Use = iota
	// The resource takes a slot.
	UseResource
	// The component is read from any entity, by the look-up Get.
	UseLookup
	// Only entities on which this component has changed since the system last ran match.
	UseChanged
)

// DeclareGroup declares a group of systems. The tail is its name.
type DeclareGroup struct{}

// DeclareOrder places the latest system or group. The tail names another system
// or group in the same way as a type: "move", "acme:core/move" or "host/Late".
type DeclareOrder struct {
	// Where it goes.
	Relation Relation
}

// Relation places a system or group relative to another.
type Relation uint8

const (
	// Inside the group.
	RelationIn Relation = iota
	// Before it, with the commands landed in between.
	RelationBefore
	// After it, with the commands landed in between.
	RelationAfter
)
