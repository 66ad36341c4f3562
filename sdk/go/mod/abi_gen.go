// Code generated from package abi by "go generate ./abi". DO NOT EDIT.

package mod

const recordAlignment = 8
const columnAlignment = 16

const (
	kindDeclareType         = 1
	kindDeclareField        = 2
	kindDeclareDefault      = 3
	kindDeclareFolder       = 4
	kindDeclareAsset        = 5
	kindDeclareFilter       = 6
	kindDeclareBundle       = 7
	kindDeclareBundleValue  = 8
	kindDeclareSystem       = 9
	kindDeclareAccess       = 10
	kindDeclareGroup        = 11
	kindDeclareOrder        = 12
	kindDeclareRename       = 13
	kindDeclareHandling     = 14
	kindDeclareWire         = 15
	kindDeclareDiscard      = 16
	kindDeclareResidence    = 17
	kindDeclareTable        = 20
	kindDeclareKey          = 21
	kindDeclareList         = 22
	kindDeclareTableAccess  = 23
	kindSpawn               = 32
	kindClone               = 33
	kindSpawnPrefab         = 34
	kindDespawn             = 35
	kindAdd                 = 36
	kindPut                 = 37
	kindRemove              = 38
	kindSend                = 39
	kindTell                = 40
	kindShow                = 41
	kindApplyEffect         = 48
	kindRemoveEffect        = 49
	kindClearEffects        = 50
	kindDamage              = 51
	kindChangeStat          = 52
	kindSetStat             = 53
	kindSetModifier         = 54
	kindClearModifier       = 55
	kindAdjustEffect        = 56
	kindRevive              = 57
	kindAddTag              = 58
	kindRemoveTag           = 59
	kindSetModel            = 60
	kindSetBlock            = 64
	kindSetFluid            = 65
	kindFillBlocks          = 66
	kindFillFluid           = 67
	kindShapeColumn         = 68
	kindShowBlock           = 80
	kindShowTrueBlock       = 81
	kindPutRow              = 96
	kindDeleteRow           = 97
	kindReply               = 104
	kindTransfer            = 112
	kindBatchEntities       = 128
	kindGet                 = 129
	kindMatches             = 130
	kindCount               = 131
	kindSelect              = 132
	kindWithin              = 133
	kindInBox               = 134
	kindNearest             = 135
	kindReadAsset           = 136
	kindWhyGone             = 144
	kindReadStat            = 145
	kindHasTag              = 146
	kindAssetsWithTag       = 147
	kindAssetName           = 148
	kindExplainStat         = 149
	kindReadEffect          = 150
	kindListEffects         = 151
	kindReadMovement        = 152
	kindAbilityLocked       = 153
	kindReadModel           = 154
	kindMatchesPattern      = 155
	kindAssetsMatching      = 156
	kindAssetHasTag         = 157
	kindInGroup             = 158
	kindReadBlock           = 160
	kindReadRegion          = 161
	kindSurfaceAt           = 162
	kindCastRay             = 163
	kindSeenBy              = 176
	kindReadPlayer          = 177
	kindFindPlayer          = 178
	kindGetRows             = 192
	kindScanRows            = 193
	kindCountRows           = 194
	kindHasPermission       = 200
	kindPlayerHasPermission = 201
	kindWallClock           = 202
	kindListWorlds          = 208
	kindFindWorld           = 209
	kindReadWorld           = 210
)

// PrefabID refers to a prefab.
type PrefabID Asset

// AssetKind returns "host/Prefab".
func (PrefabID) AssetKind() string { return "host/Prefab" }

// Prefab declares that the mod uses the asset with this id, and returns its reference. Keep that in
// a package variable.
func Prefab(id string) PrefabID { return useAsset[PrefabID](id) }

// EffectID refers to a status effect.
type EffectID Asset

// AssetKind returns "host/Effect".
func (EffectID) AssetKind() string { return "host/Effect" }

// Effect declares that the mod uses the asset with this id, and returns its reference. Keep that in
// a package variable.
func Effect(id string) EffectID { return useAsset[EffectID](id) }

// CauseID refers to a damage cause.
type CauseID Asset

// AssetKind returns "host/Cause".
func (CauseID) AssetKind() string { return "host/Cause" }

// Cause declares that the mod uses the asset with this id, and returns its reference. Keep that in a
// package variable.
func Cause(id string) CauseID { return useAsset[CauseID](id) }

// StatID refers to a stat.
type StatID Asset

// AssetKind returns "host/Stat".
func (StatID) AssetKind() string { return "host/Stat" }

// Stat declares that the mod uses the asset with this id, and returns its reference. Keep that in a
// package variable.
func Stat(id string) StatID { return useAsset[StatID](id) }

// ModifierID refers to a keyed modifier. Any name will do.
type ModifierID Asset

// AssetKind returns "host/Modifier".
func (ModifierID) AssetKind() string { return "host/Modifier" }

// Modifier declares that the mod uses the asset with this id, and returns its reference. Keep that
// in a package variable.
func Modifier(id string) ModifierID { return useAsset[ModifierID](id) }

// TagID refers to a tag in any of its forms: Category, value or Category=value.
type TagID Asset

// AssetKind returns "host/Tag".
func (TagID) AssetKind() string { return "host/Tag" }

// Tag declares that the mod uses the asset with this id, and returns its reference. Keep that in a
// package variable.
func Tag(id string) TagID { return useAsset[TagID](id) }

// ModelID refers to a model.
type ModelID Asset

// AssetKind returns "host/Model".
func (ModelID) AssetKind() string { return "host/Model" }

// Model declares that the mod uses the asset with this id, and returns its reference. Keep that in a
// package variable.
func Model(id string) ModelID { return useAsset[ModelID](id) }

// BlockID refers to a type of block.
type BlockID Asset

// AssetKind returns "host/Block".
func (BlockID) AssetKind() string { return "host/Block" }

// Block declares that the mod uses the asset with this id, and returns its reference. Keep that in a
// package variable.
func Block(id string) BlockID { return useAsset[BlockID](id) }

// FluidID refers to a type of fluid.
type FluidID Asset

// AssetKind returns "host/Fluid".
func (FluidID) AssetKind() string { return "host/Fluid" }

// Fluid declares that the mod uses the asset with this id, and returns its reference. Keep that in a
// package variable.
func Fluid(id string) FluidID { return useAsset[FluidID](id) }

// PlayerID refers to a player, and stays valid while they are offline.
type PlayerID Asset

// AssetKind returns "host/Player".
func (PlayerID) AssetKind() string { return "host/Player" }

// PhraseID refers to a message of the language files, by its key.
type PhraseID Asset

// AssetKind returns "host/Phrase".
func (PhraseID) AssetKind() string { return "host/Phrase" }

// Phrase declares that the mod uses the asset with this id, and returns its reference. Keep that in
// a package variable.
func Phrase(id string) PhraseID { return useAsset[PhraseID](id) }

// PatternID refers to a tag pattern.
type PatternID Asset

// AssetKind returns "host/Pattern".
func (PatternID) AssetKind() string { return "host/Pattern" }

// Pattern declares that the mod uses the asset with this id, and returns its reference. Keep that in
// a package variable.
func Pattern(id string) PatternID { return useAsset[PatternID](id) }

// GroupID refers to a group of NPC roles.
type GroupID Asset

// AssetKind returns "host/Group".
func (GroupID) AssetKind() string { return "host/Group" }

// Group declares that the mod uses the asset with this id, and returns its reference. Keep that in a
// package variable.
func Group(id string) GroupID { return useAsset[GroupID](id) }

// ItemID refers to an item.
type ItemID Asset

// AssetKind returns "host/Item".
func (ItemID) AssetKind() string { return "host/Item" }

// Item declares that the mod uses the asset with this id, and returns its reference. Keep that in a
// package variable.
func Item(id string) ItemID { return useAsset[ItemID](id) }

// Next is what a batch returns.
type abiNext uint8

const (
	// Go on to the next batch.
	abiNextContinue abiNext = 0
	// Keep what was done, and skip the rest of this run's batches.
	abiNextStop abiNext = 1
)

// Role says what a type is for.
type abiRole uint8

const (
	// Data on entities.
	abiRoleComponent abiRole = 0
	// A message to an entity or to the world.
	abiRoleEvent abiRole = 1
	// One value for the whole world.
	abiRoleResource abiRole = 2
	// A resource that the operator fills in, and that no system writes.
	abiRoleSettings abiRole = 3
	// The parameters of a condition.
	abiRoleParameters abiRole = 4
	// A kind of asset, which any mod's JSON files can add to.
	abiRoleAsset abiRole = 5
)

// FieldKind is the type of a field's elements.
type abiFieldKind uint8

const (
	// Each element takes 8 bits.
	abiFieldKindBool abiFieldKind = 1
	// Each element takes 8 bits.
	abiFieldKindInt8 abiFieldKind = 2
	// Each element takes 8 bits.
	abiFieldKindUint8 abiFieldKind = 3
	// Each element takes 16 bits.
	abiFieldKindInt16 abiFieldKind = 4
	// Each element takes 16 bits.
	abiFieldKindUint16 abiFieldKind = 5
	// Each element takes 32 bits.
	abiFieldKindInt32 abiFieldKind = 6
	// Each element takes 32 bits.
	abiFieldKindUint32 abiFieldKind = 7
	// Each element takes 64 bits.
	abiFieldKindInt64 abiFieldKind = 8
	// Each element takes 64 bits.
	abiFieldKindUint64 abiFieldKind = 9
	// Each element takes 32 bits.
	abiFieldKindFloat32 abiFieldKind = 10
	// Each element takes 64 bits.
	abiFieldKindFloat64 abiFieldKind = 11
	// Each element takes 64 bits.
	abiFieldKindEntity abiFieldKind = 12
	// Each element takes 64 bits.
	abiFieldKindAsset abiFieldKind = 13
	// Each element takes 8 bits.
	abiFieldKindText abiFieldKind = 14
)

// FilterOp is one step of a filter.
type abiFilterOp uint8

const (
	// The entity has component A.
	abiFilterOpHas abiFilterOp = 0
	// Both A and B match.
	abiFilterOpAnd abiFilterOp = 1
	// A or B matches.
	abiFilterOpOr abiFilterOp = 2
	// A does not match.
	abiFilterOpNot abiFilterOp = 3
)

// Trigger says what makes a system run, and what its rows are.
type abiTrigger uint8

const (
	// The tick. A row is an entity.
	abiTriggerTick abiTrigger = 0
	// The world's first tick. A row is an entity.
	abiTriggerStartup abiTrigger = 1
	// Events. A row is an event; if it is cancellable, it may be changed, and setting its flag cancels
	// it.
	abiTriggerEvent abiTrigger = 2
	// Events that every handler has seen. The flag is set if the event was cancelled.
	abiTriggerOutcome abiTrigger = 3
	// Like Outcome, for the events that this mod sent.
	abiTriggerOwnOutcome abiTrigger = 4
	// A component coming or going. The subject is its value then, and the flag is the Reason.
	abiTriggerObserve abiTrigger = 5
	// An effect's condition. The subject is its parameters; set the flag where it holds.
	abiTriggerCondition abiTrigger = 6
)

// Use is a way in which a system uses a type.
type abiUse uint8

const (
	// The component is a column, and takes a slot.
	abiUseColumn abiUse = 0
	// The resource takes a slot.
	abiUseResource abiUse = 1
	// The component is read from any entity, by the look-up Get.
	abiUseLookup abiUse = 2
	// Only entities on which this component has changed since the system last ran match.
	abiUseChanged abiUse = 3
)

// Relation places a system or group relative to another.
type abiRelation uint8

const (
	// Inside the group.
	abiRelationIn abiRelation = 0
	// Before it, with the commands landed in between.
	abiRelationBefore abiRelation = 1
	// After it, with the commands landed in between.
	abiRelationAfter abiRelation = 2
)

// Audience is which clients receive a type.
type abiAudience uint8

const (
	// None.
	abiAudienceNobody abiAudience = 0
	// That of the player who owns the entity.
	abiAudienceOwner abiAudience = 1
	// All that see the entity. Every client gets a resource, and an event for the world.
	abiAudienceViewers abiAudience = 2
)

// Secrecy narrows the audience of one field.
type abiSecrecy uint8

const (
	// It goes to the type's whole audience.
	abiSecrecyNone abiSecrecy = 0
	// It goes only to the entity's owner.
	abiSecrecyOwner abiSecrecy = 1
	// It goes to no client, and no client can set it.
	abiSecrecyServer abiSecrecy = 2
)

// Showing is what one player sees of a component.
type abiShowing uint8

const (
	// The value that is given.
	abiShowingValue abiShowing = 0
	// Nothing, as if the entity lacked it.
	abiShowingNothing abiShowing = 1
	// The truth again.
	abiShowingTruth abiShowing = 2
)

// RemovalBehavior is how a removed effect ends.
type RemovalBehavior uint8

const (
	// As the effect's file says.
	RemovalBehaviorDefault RemovalBehavior = 0
	// At once.
	RemovalBehaviorComplete RemovalBehavior = 1
	// In the next effect step.
	RemovalBehaviorDuration RemovalBehavior = 2
	// An infinite instance runs for its duration, then ends.
	RemovalBehaviorInfinite RemovalBehavior = 3
)

// StatPart is what a modifier changes.
type StatPart uint8

const (
	// The maximum.
	StatPartMax StatPart = 0
	// The minimum.
	StatPartMin StatPart = 1
	// The value as it is read. Health takes no such modifier.
	StatPartValue StatPart = 2
)

// Adjustment is a change to an active effect.
type Adjustment uint8

const (
	// Take one stack off, and remove the effect with its last.
	AdjustmentRemoveStack Adjustment = 0
	// Take Amount from a shield or guard.
	AdjustmentSpendCharges Adjustment = 1
	// Fill a shield or guard.
	AdjustmentRefillCharges Adjustment = 2
	// Give it the whole duration of its latest application again.
	AdjustmentRestartDuration Adjustment = 3
	// Make its next cycle due one cooldown from now.
	AdjustmentRestartSchedule Adjustment = 4
)

// Reason says why an entity gained or lost a component.
type Reason uint8

const (
	// The entity is new.
	ReasonSpawn Reason = 0
	// The entity has come back from storage.
	ReasonLoad Reason = 1
	// The component was added to an existing entity.
	ReasonAttach Reason = 2
	// The component was removed, and the entity remains.
	ReasonDetach Reason = 3
	// The entity is gone for good.
	ReasonRemove Reason = 4
	// The entity has left for storage.
	ReasonUnload Reason = 5
)

// ApplyResult is what came of an application.
type ApplyResult uint8

const (
	// A new instance began.
	ApplyResultAdded ApplyResult = 0
	// A new instance began, suspended by a condition.
	ApplyResultSuspended ApplyResult = 1
	// An instance was refreshed, extended or stacked.
	ApplyResultReapplied ApplyResult = 2
	// The entity had the effect, and nothing changed.
	ApplyResultIgnored ApplyResult = 3
	// Refused: the entity has gone, or is not living.
	ApplyResultGone ApplyResult = 4
	// Refused: the entity is dead.
	ApplyResultDead ApplyResult = 5
	// Refused: another effect gives immunity.
	ApplyResultImmune ApplyResult = 6
	// Refused: a condition failed.
	ApplyResultCondition ApplyResult = 7
	// Refused: a mod's condition faulted.
	ApplyResultFault ApplyResult = 8
	// Refused: the entity or the world has too many effects.
	ApplyResultLimit ApplyResult = 9
)

// Ending is why an effect ended.
type Ending uint8

const (
	// Its time ran out.
	EndingExpired Ending = 0
	// A command removed it.
	EndingRemoved Ending = 1
	// One of its conditions failed.
	EndingConditionFailed Ending = 2
	// Another effect dispelled it.
	EndingDispelled Ending = 3
	// Its charges were spent.
	EndingSpent Ending = 4
	// It was winding down, and was applied again.
	EndingReplaced Ending = 5
	// All of the entity's effects were cleared.
	EndingCleared Ending = 6
	// The entity died.
	EndingDied Ending = 7
	// The entity has gone, or is no longer living.
	EndingDespawned Ending = 8
)

// Obstacle is why a transfer failed. The host's log has the details.
type Obstacle uint8

const (
	// No other world has that name.
	ObstacleUnknownWorld Obstacle = 0
	// That world or the broker is down, or this world cannot be saved. It may work later.
	ObstacleUnavailable Obstacle = 1
	// That world is full, has banned the player or given their name to another, or its mods would lose
	// their data.
	ObstacleRefused Obstacle = 2
)

// Header starts every record.
type abiHeader struct {
	// Which record follows.
	Kind uint32
	// Bytes in the header, the record and its tail, without the padding after them.
	Size uint32
}

// Frame describes one batch. A Slot for each piece of its data follows at once: first the subject,
// if the system has one, then its columns and resources in the order in which they were declared.
type abiFrame struct {
	// The number of the tick in progress.
	Tick uint64
	// Where this run's random numbers start. It is the same for every batch.
	Seed uint64
	// The provisional handle of the next spawn. Each further one is 1 higher.
	NextSpawn Entity
	// The number of the system to run.
	System uint32
	// Rows in each column. It is 0 for a system without a query.
	Rows uint32
	// How many rows come before this batch in the run.
	FirstRow uint32
	// Seconds between two runs of the system.
	Delta float32
	// The address of one byte a row. See Trigger for what it means.
	Flags uint32
	// How many slots follow.
	Slots uint32
}

// Slot says where one column or resource is.
type abiSlot struct {
	// The address of the rows, or of the resource.
	Data uint32
	// For an optional column, the address of one byte a row: 1 where the entity has the component.
	// Otherwise 0.
	Present uint32
}

// DeclareType declares the next type; types are numbered from 1. The tail is its name: "Energy" for
// one that the mod owns, "acme:core/Energy" for a dependency's, or "host/Position" for the host's.
type abiDeclareType struct {
	// Bytes in one value, as this mod lays it out.
	Size uint32
	// What the type is for.
	Role abiRole
	// Other mods may read it, but not write, add, remove or send it.
	ReadOnly bool
	// Handlers may change or cancel this event.
	Cancellable bool
}

// DeclareField adds a field to the latest type, in order of offset. The tail is its name. Nested
// structs and arrays of structs are flattened: "Home.X", "Slots.2.Item".
type abiDeclareField struct {
	// Bytes from the start of the value.
	Offset uint32
	// An array's length, a text's capacity in bytes, or 1.
	Count uint32
	// The type of its elements.
	Kind abiFieldKind
	// For an asset reference, the kind of asset, or nothing for any.
	AssetKind Text[[128]byte]
}

// DeclareDefault gives the latest type its default value, which is the tail. Without it the default
// is all zeros.
type abiDeclareDefault struct {
}

// DeclareFolder says where the files of the latest type, a kind of asset, are. The tail is a path
// such as "Server/Loot".
type abiDeclareFolder struct {
}

// DeclareAsset names an asset that the mod uses, so that a missing one is a load error. The tail is
// its id.
type abiDeclareAsset struct {
	// The kind of asset, such as "Effect".
	Kind Text[[128]byte]
}

// DeclareFilter declares the next filter; filters are numbered from 1, and filter 0 matches every
// entity.
type abiDeclareFilter struct {
	// A type for Has; otherwise an earlier filter.
	A uint32
	// An earlier filter, for And and Or.
	B uint32
	// How it combines A and B.
	Op abiFilterOp
}

// DeclareBundle declares the next bundle, a set of components to spawn together. Bundles are
// numbered from 1, and bundle 0 is empty.
type abiDeclareBundle struct {
}

// DeclareBundleValue adds a component to the latest bundle. The tail is its value.
type abiDeclareBundleValue struct {
	// The component.
	Type uint32
}

// DeclareSystem declares the next system; systems are numbered from 1. The tail is its name, which
// for a condition is the Id that effect files use.
type abiDeclareSystem struct {
	// The event that it handles, the component that it observes, or a condition's parameters. Otherwise
	// 0.
	Subject uint32
	// What entities must match, besides having its columns.
	Filter uint32
	// It runs on ticks that are a multiple of this. 0 means 1.
	Every uint32
	// What makes it run.
	Trigger abiTrigger
	// It is given one row at a time, and sees its own commands.
	Serial bool
	// Its rows may be split among instances.
	Parallel bool
	// If it faults, or its mod is quarantined, the event is cancelled.
	FailClosed bool
	// It makes spatial look-ups.
	Spatial bool
}

// DeclareAccess says how the latest system uses a type.
type abiDeclareAccess struct {
	// The component or resource.
	Type uint32
	// How it is used.
	Use abiUse
	// A column or resource is copied back after each batch.
	Write bool
	// Entities without this column's component match too.
	Optional bool
}

// DeclareGroup declares a group of systems. The tail is its name.
type abiDeclareGroup struct {
}

// DeclareOrder places the latest system or group. The tail names another system or group in the same
// way as a type: "move", "acme:core/move" or "host/Late".
type abiDeclareOrder struct {
	// Where it goes.
	Relation abiRelation
}

// DeclareRename tells a reload where the latest type's data comes from. The tail is the present name
// of a field or nested struct, or empty if the type itself was renamed.
type abiDeclareRename struct {
	// The name that it had before.
	Former Text[[128]byte]
}

// DeclareHandling says where the values of the latest type go. Without it, they are saved, and no
// client sends or receives them.
type abiDeclareHandling struct {
	// Which clients receive this component, resource or event.
	Audience abiAudience
	// Clients may send this event, which then comes from their player's entity.
	FromClients bool
	// The values of this component or resource are not hashed, and return to their defaults when a save
	// is loaded.
	Unsaved bool
}

// DeclareWire says how a field of the latest type travels to clients. The tail is the name of a
// field that has been declared, or of a nested struct for all that is in it.
type abiDeclareWire struct {
	// The step to which floats are rounded, or 0 for exact values.
	Precision float64
	// Who it is kept from.
	Secrecy abiSecrecy
}

// DeclareDiscard lets a reload or a load drop stored values of the latest type that no longer fit.
// The tail is the name that the field or nested struct had.
type abiDeclareDiscard struct {
}

// DeclareResidence lets the host keep whole columns in the reserved buffer between runs, and copy
// them in only when they have changed. The buffer may then be tens of megabytes, and the module must
// not write to it outside a batch's own slots.
type abiDeclareResidence struct {
	// The module never writes to a column that it has not declared Write, so those may be kept too.
	ConstantReads bool
}

// DeclareTable declares the next table; tables are numbered from 1. The tail is its name, written as
// a type's is. The fields and the default that follow are its row's. Renames and discards are the
// whole table's.
type abiDeclareTable struct {
	// Bytes in the fixed part of a row, as this mod lays it out.
	Size uint32
	// Other mods may read it, but not write it.
	ReadOnly bool
}

// DeclareKey starts the key of the latest table. The fields and strings that follow are the key's,
// which sorts by them in order of offset.
type abiDeclareKey struct {
	// Bytes in its fixed part.
	Size uint32
}

// DeclareList adds a string or a list to the latest row or key, after its other fields. The tail is
// its name. The fields that follow are those of an element, or the one field "Value" if that is no
// struct.
type abiDeclareList struct {
	// Where it is among the fixed fields. The host ignores whatever the mod keeps there.
	Offset uint32
	// Bytes in one element, or 0 for a string.
	Size uint32
}

// DeclareTableAccess lets the latest system use a table.
type abiDeclareTableAccess struct {
	// The table.
	Table uint32
	// The system may put and delete rows, which makes it serial.
	Write bool
	// Writing does not make it serial. A handler cannot have this.
	Batch bool
}

// Spawn makes an entity, which takes the next provisional handle.
type abiSpawn struct {
	// The components that it starts with.
	Bundle uint32
	// Observers are told Load, not Spawn.
	Load bool
}

// Clone makes an entity with a copy of each of the source's components that this mod may write. It
// takes the next provisional handle.
type abiClone struct {
	// The entity to copy. If it has gone, nothing is made.
	Source Entity
	// Observers are told Load, not Spawn.
	Load bool
}

// SpawnPrefab makes an entity from a prefab. It takes the next provisional handle.
type abiSpawnPrefab struct {
	// The prefab.
	Prefab PrefabID
}

// Despawn removes an entity.
type abiDespawn struct {
	// The entity.
	Entity Entity
	// Observers are told Unload, not Remove.
	Unload bool
}

// Add gives an entity a component unless it has it. The tail is the value, or empty for the owner's
// default.
type abiAdd struct {
	// The entity.
	Entity Entity
	// The component.
	Type uint32
}

// Put gives an entity a component, or replaces its value. The tail is the value.
type abiPut struct {
	// The entity.
	Entity Entity
	// The component.
	Type uint32
}

// Remove takes a component from an entity.
type abiRemove struct {
	// The entity.
	Entity Entity
	// The component.
	Type uint32
}

// Send sends an event. The tail is its value.
type abiSend struct {
	// The entity that it is for, or nobody for the world.
	Entity Entity
	// The event.
	Type uint32
	// Ticks to wait. With 0, it is handled when this stage's commands have landed.
	Delay uint32
}

// Tell sends an event to one player's client, and to no handler. The tail is its value.
type abiTell struct {
	// The player's entity.
	Player Entity
	// The entity that it is about, which the player must see, or nobody.
	Entity Entity
	// The event, which must have an audience.
	Type uint32
}

// Show changes a component in one player's eyes, until either entity goes. The tail is its value, if
// Showing is Value.
type abiShow struct {
	// The player's entity.
	Player Entity
	// The entity that looks different.
	Entity Entity
	// The component, which must have an audience.
	Type uint32
	// What the player sees.
	Showing abiShowing
}

// Optional is a number that may be left out.
type Optional struct {
	// The number, if it is given.
	Value float64
	// Whether it is given.
	Given bool
}

// ApplyEffect applies a status effect, unless a condition or an immunity refuses it.
type ApplyEffect struct {
	// Who gets it.
	Target Entity
	// The effect.
	Effect EffectID
	// Who gets the credit, or nobody.
	Caster Entity
	// Seconds, in place of the effect's own duration.
	Duration Optional
	// What its amounts are multiplied by, in place of 1.
	Magnitude Optional
	// The stacks that a new instance starts with. 0 means 1.
	Stacks uint32
}

// RemoveEffect removes a status effect.
type RemoveEffect struct {
	// Who has it.
	Target Entity
	// The effect.
	Effect EffectID
	// How it ends.
	Behavior RemovalBehavior
}

// ClearEffects removes all of an entity's effects at once.
type ClearEffects struct {
	// Who has them.
	Target Entity
}

// Damage deals a direct hit.
type Damage struct {
	// Who is hit.
	Target Entity
	// The damage cause.
	Cause CauseID
	// Who gets the credit, or nobody.
	Attacker Entity
	// The damage before resistances.
	Amount float64
}

// ChangeStat adds to a stat's stored value.
type ChangeStat struct {
	// Whose stat it is.
	Target Entity
	// The stat.
	Stat StatID
	// What to add, which may be negative.
	Amount float64
}

// SetStat sets a stat's stored value, within its bounds. Nothing resists it.
type SetStat struct {
	// Whose stat it is.
	Target Entity
	// The stat.
	Stat StatID
	// The new value.
	Value float64
}

// SetModifier sets a modifier that lasts until it is cleared, even through death.
type SetModifier struct {
	// Whose stat it changes.
	Target Entity
	// Names it among this mod's modifiers on the entity. Setting a key again replaces it.
	Key ModifierID
	// The stat.
	Stat StatID
	// What is added, or the factor.
	Amount float64
	// What it changes.
	Part StatPart
	// Amount is a factor.
	Multiply bool
}

// ClearModifier removes one of this mod's modifiers.
type ClearModifier struct {
	// Who has it.
	Target Entity
	// Its key.
	Key ModifierID
}

// AdjustEffect changes an effect that an entity has.
type AdjustEffect struct {
	// Who has it.
	Target Entity
	// The effect.
	Effect EffectID
	// The charges to spend.
	Amount float64
	// What to change.
	Adjustment Adjustment
}

// Revive brings a dead entity back, with its stats reset.
type Revive struct {
	// Who is dead.
	Target Entity
}

// AddTag gives a living entity a tag of its own, exactly as it is written.
type AddTag struct {
	// Who gets it.
	Target Entity
	// The tag.
	Tag TagID
}

// RemoveTag takes away one of an entity's own tags. An effect may still grant it.
type RemoveTag struct {
	// Who has it.
	Target Entity
	// The tag.
	Tag TagID
}

// SetModel changes the model that a living entity shows when no effect changes it.
type SetModel struct {
	// Whose model it is.
	Target Entity
	// The model.
	Model ModelID
}

// BlockPos is the place of a block, which fills the cube from there to 1 more on each axis.
type BlockPos struct {
	// East.
	X int32
	// Up.
	Y int32
	// South.
	Z int32
}

// SetBlock changes a block, unless it is not loaded or a handler of TerrainEdit cancels that.
type SetBlock struct {
	// Who acts, or nobody.
	Actor Entity
	// The block, or none for air.
	Block BlockID
	// Where.
	At BlockPos
	// Its filler.
	Filler uint8
	// Its rotation.
	Rotation uint8
}

// SetFluid changes a fluid, unless it is not loaded or a handler of TerrainEdit cancels that.
type SetFluid struct {
	// Who acts, or nobody.
	Actor Entity
	// The fluid, or none.
	Fluid FluidID
	// Where.
	At BlockPos
	// Its level, from 1 to 8. 0 means 8.
	Level uint8
}

// BlockBox is the blocks from one corner to the other, both included. It is empty if Max is below
// Min on any axis.
type BlockBox struct {
	// The corner with the least coordinates.
	Min BlockPos
	// The opposite corner.
	Max BlockPos
}

// FillBlocks is SetBlock for each place in a box of at most 262,144.
type FillBlocks struct {
	// Who acts, or nobody.
	Actor Entity
	// The block, or none for air.
	Block BlockID
	// Where.
	Area BlockBox
	// Its filler.
	Filler uint8
	// Its rotation.
	Rotation uint8
}

// FillFluid is SetFluid for each place in a box of at most 262,144.
type FillFluid struct {
	// Who acts, or nobody.
	Actor Entity
	// The fluid, or none.
	Fluid FluidID
	// Where.
	Area BlockBox
	// Its level, from 1 to 8. 0 means 8.
	Level uint8
}

// Voxel is the block and the fluid at one place.
type Voxel struct {
	// The block, or none for air.
	Block BlockID
	// The fluid, or none.
	Fluid FluidID
	// The block's filler.
	Filler uint8
	// The block's rotation.
	Rotation uint8
	// The fluid's level, from 1 to 8.
	Level uint8
}

// ColumnPos is the place of a column of chunks: a block's X and Z divided by 32, rounded down.
type ColumnPos struct {
	// East.
	X int32
	// South.
	Z int32
}

// ShapeColumn fills the part of a box that is in a column, with no TerrainEdit. Only a handler of
// that column's ColumnGenerated may give it.
type ShapeColumn struct {
	// The block and the fluid.
	Fill Voxel
	// The column.
	Column ColumnPos
	// Where, in the world's coordinates.
	Area BlockBox
}

// ShowBlock changes a block in one player's eyes, until the real one changes or leaves their view.
type ShowBlock struct {
	// The player's entity.
	Player Entity
	// What they see, or none for air.
	Block BlockID
	// Where.
	At BlockPos
	// Its rotation.
	Rotation uint8
}

// ShowTrueBlock undoes ShowBlock.
type ShowTrueBlock struct {
	// The player's entity.
	Player Entity
	// Where.
	At BlockPos
}

// PutRow adds or replaces a row. The tail is a packed key, and then a packed row.
type abiPutRow struct {
	// The table.
	Table uint64
}

// DeleteRow removes a row, if there is one. The tail is a packed key.
type abiDeleteRow struct {
	// The table.
	Table uint64
}

// Reply shows a phrase in its reader's language. Each field from Player on fills the parameter with
// its name, such as {count}.
type Reply struct {
	// The player's entity, or nobody for the terminal.
	To Entity
	// A player, in place of To. One who is offline gets nothing.
	ToPlayer PlayerID
	// The phrase. With none, Text is shown.
	Phrase PhraseID
	// Shown as their name.
	Player PlayerID
	// Likewise.
	Player2 PlayerID
	// Shown as its nameplate.
	Entity Entity
	// Shown as the phrase that it is, or the phrase "names." and its id, or else its id.
	Asset Asset
	// Likewise.
	Asset2 Asset
	// A whole number.
	Count int64
	// Likewise.
	Count2 int64
	// Likewise.
	Count3 int64
	// Likewise.
	Count4 int64
	// A number, shown with at most two decimals.
	Number float64
	// Likewise.
	Number2 float64
	// A place.
	At BlockPos
	// Shown as it is.
	Text Text[[256]byte]
	// Send it to all players and the terminal, in place of To.
	Everyone bool
}

// Transfer asks for a player to be moved to another world, with their components, stats and effects.
// Departing or TransferFailed follows on a later tick. It is ignored while they have one under way.
type Transfer struct {
	// The player's entity.
	Player Entity
	// The name of the world.
	World Text[[32]byte]
	// Any text, which Arrived repeats, such as where they should appear.
	Door Text[[32]byte]
}

// BatchEntities lists the entities of the batch in progress, one a row.
type abiBatchEntities struct {
}

// Get reads a component of each entity. The system must have declared it, as a column or for
// look-ups.
type abiGet struct {
	// The component.
	Type uint32
}

// Matches tells whether each entity exists and matches a filter.
type abiMatches struct {
	// The filter.
	Filter uint32
}

// Count counts the entities that matched a filter when the stage began.
type abiCount struct {
	// The filter.
	Filter uint32
}

// Select lists the entities that matched a filter when the stage began.
type abiSelect struct {
	// The filter.
	Filter uint32
}

// Within finds the entities within a distance of each point.
type abiWithin struct {
	// What they must match.
	Filter uint32
	// The greatest distance.
	Radius float32
}

// Position is where an entity is, in blocks. Spatial look-ups find entities by it.
type Position struct {
	// East.
	X float32
	// Up.
	Y float32
	// South.
	Z float32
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

// InBox finds the entities inside each box, edges included.
type abiInBox struct {
	// What they must match.
	Filter uint32
}

// Bounds is a box along the axes.
type Bounds struct {
	// The corner with the least coordinates.
	Min Vec3
	// The opposite corner.
	Max Vec3
}

// Nearest finds the entities nearest to each point, nearest first. An entity at the point itself
// counts.
type abiNearest struct {
	// What they must match.
	Filter uint32
	// How many to find at most.
	Limit uint32
	// The greatest distance, which may be infinite.
	Radius float32
}

// ReadAsset reads each asset of a kind that a mod declared.
type abiReadAsset struct {
	// The kind of asset.
	Type uint32
}

// WhyGone tells how each entity was removed, if that was recently or the host has unloaded it.
type abiWhyGone struct {
}

// Removal is how an entity was removed.
type Removal struct {
	// The tick on which it went, or 0 if it was unloaded long ago.
	Tick uint64
	// Remove or Unload.
	Reason Reason
	// The system that removed it, or nothing for the host.
	By Text[[128]byte]
}

// ReadStat reads a stat of each living entity.
type abiReadStat struct {
	// The stat.
	Stat StatID
}

// StatValue is a stat with all of its modifiers applied.
type StatValue struct {
	// Its value.
	Value float64
	// Its minimum.
	Min float64
	// Its maximum, which may be infinite.
	Max float64
}

// HasTag tells whether each entity has a tag, of its own or from an effect.
type abiHasTag struct {
	// The tag.
	Tag TagID
}

// AssetsWithTag lists the assets of one kind that have a tag, in order of id.
type abiAssetsWithTag struct {
	// The tag, or none for every asset.
	Tag TagID
	// The kind of asset, such as "Effect".
	Kind Text[[128]byte]
}

// AssetName gives the id of each asset, in UTF-8.
type abiAssetName struct {
}

// ExplainStat tells, in lines of UTF-8, why a stat of each living entity has its value.
type abiExplainStat struct {
	// The stat.
	Stat StatID
}

// ReadEffect reads an effect of each entity that has it.
type abiReadEffect struct {
	// The effect.
	Effect EffectID
}

// EffectState is an effect on an entity.
type EffectState struct {
	// The effect.
	Effect EffectID
	// Who gets the credit, or nobody.
	Caster Entity
	// Ticks until it expires, or 0 if it is infinite.
	TicksLeft int64
	// What its amounts are multiplied by.
	Magnitude float64
	// Points for a shield, and hits for a guard.
	Charges float64
	// Its stacks, from 1.
	Stacks uint32
	// It lasts until it is removed.
	Infinite bool
	// A condition has failed, so it does nothing for now.
	Suspended bool
}

// ListEffects lists each entity's effects, oldest first.
type abiListEffects struct {
}

// ReadMovement reads what each entity's effects do to its movement.
type abiReadMovement struct {
}

// Movement is what an entity's effects add up to. Without any, both factors are 1.
type Movement struct {
	// What its horizontal speed is multiplied by.
	Speed float64
	// What knockback is multiplied by.
	Knockback float64
	// It cannot move forward.
	ForwardLocked bool
	// It cannot move backward.
	BackwardLocked bool
	// It cannot move left.
	LeftLocked bool
	// It cannot move right.
	RightLocked bool
	// It cannot sprint.
	SprintLocked bool
	// It cannot jump.
	JumpLocked bool
	// It cannot crouch.
	CrouchLocked bool
	// Hits do not hurt it.
	Invulnerable bool
}

// AbilityLocked tells whether an effect locks an ability of each entity.
type abiAbilityLocked struct {
	// The ability, such as "Primary".
	Ability Text[[32]byte]
}

// ReadModel reads the model that each living entity shows.
type abiReadModel struct {
}

// Appearance is what an entity looks like.
type Appearance struct {
	// Its model, or the one that an effect has changed it to.
	Model ModelID
	// The model's scale.
	Scale float64
}

// MatchesPattern tells whether each entity's tags match a tag pattern.
type abiMatchesPattern struct {
	// The pattern.
	Pattern PatternID
}

// AssetsMatching lists the assets of one kind that match a tag pattern, in order of id.
type abiAssetsMatching struct {
	// The pattern.
	Pattern PatternID
	// The kind of asset, such as "Item".
	Kind Text[[128]byte]
}

// AssetHasTag tells whether each asset of one kind has a tag.
type abiAssetHasTag struct {
	// The tag.
	Tag TagID
	// The kind of asset, such as "Item".
	Kind Text[[128]byte]
}

// InGroup tells whether each NPC role is in a group.
type abiInGroup struct {
	// The group.
	Group GroupID
	// The role of whoever asks, which $self matches.
	Asker Asset
	// Ask on behalf of players, whom $player matches.
	Player bool
}

// ReadBlock describes each place that is loaded.
type abiReadBlock struct {
}

// BlockState describes a place.
type BlockState struct {
	// The block, or none for air.
	Block BlockID
	// The fluid, or none.
	Fluid FluidID
	// The block's filler.
	Filler uint8
	// The block's rotation.
	Rotation uint8
	// The fluid's level, from 1 to 8.
	Level uint8
	// The light from blocks and fluids, from 0 to 15.
	LocalLight uint8
	// The light from the sky, from 0 to 15.
	GlobalLight uint8
	// The block stops rays and makes the surface.
	Solid bool
	// The place is loaded. If not, the rest is zero.
	Loaded bool
}

// ReadRegion describes every place in each box of at most 262,144. X runs fastest, then Z, then Y.
type abiReadRegion struct {
}

// SurfaceAt gives the Y just above the highest solid block at the X and Z of each place that is
// loaded, or -128 if there is none.
type abiSurfaceAt struct {
}

// CastRay finds the first solid block along each ray. A ray finds nothing once it reaches terrain
// that is not loaded.
type abiCastRay struct {
	// Also stop at fluids.
	Fluids bool
	// Also stop at blocks that are not solid.
	Passable bool
}

// TerrainRay is a line to follow.
type TerrainRay struct {
	// Where it starts.
	Origin Vec3
	// Where it points, at any length but 0.
	Direction Vec3
	// How far it goes, up to 1,024.
	Distance float32
}

// TerrainHit is where a ray ended.
type TerrainHit struct {
	// What it hit.
	Voxel Voxel
	// The place that it hit.
	At BlockPos
	// Points out of the face that it hit, so At plus this is the place before. It is zero if the ray
	// began inside.
	Normal BlockPos
	// The point on that face.
	Point Vec3
	// How far it went.
	Distance float32
}

// SeenBy lists the players who had each entity in view at the end of the last tick.
type abiSeenBy struct {
}

// ReadPlayer describes each player who has ever joined.
type abiReadPlayer struct {
}

// PlayerInfo describes a player.
type PlayerInfo struct {
	// Their lasting id.
	Player PlayerID
	// Their entity, or nobody while they are offline.
	Entity Entity
	// Their name.
	Name Text[[32]byte]
}

// FindPlayer finds the player with each name, in any letter case, online or not.
type abiFindPlayer struct {
}

// PlayerName is a name to look for.
type PlayerName struct {
	// The name.
	Name Text[[32]byte]
}

// GetRows reads rows by key. The answer has a word for each key, which is 1 if its packed row
// follows and 0 if it has none.
type abiGetRows struct {
	// The table.
	Table uint32
	// The address of packed keys, one after another.
	Keys uint32
	// Bytes in all of those.
	KeyBytes uint32
}

// ScanRows reads rows in the order of their keys. The answer has a packed key and a packed row for
// each.
type abiScanRows struct {
	// The table.
	Table uint32
	// The address of a packed key that gives the prefix, if there is one, and then of one to start
	// after, if there is one.
	Keys uint32
	// Bytes in both of those.
	KeyBytes uint32
	// How many of the key's first fields the prefix has, or 0.
	Fields uint32
	// The most rows to give.
	Limit uint32
	// The prefix is the whole key, whose last field is text that may go on. Fields is ignored.
	StartsWith bool
	// There is a key to start after.
	After bool
	// Walk from the greatest key down.
	Reverse bool
}

// CountRows counts a table's rows.
type abiCountRows struct {
	// The table.
	Table uint32
}

// HasPermission tells whether each entity is a player with a role that gives a permission.
type abiHasPermission struct {
	// The permission, such as "claims.bypass".
	Permission Text[[64]byte]
}

// PlayerHasPermission tells whether each player, online or not, has a role that gives a permission.
type abiPlayerHasPermission struct {
	// The permission, such as "claims.bypass".
	Permission Text[[64]byte]
}

// WallClock gives the real time of this tick, in milliseconds since 1970 in UTC. Within a world it
// never goes back.
type abiWallClock struct {
}

// ListWorlds lists every world that this one has heard of, and itself. A world that runs alone lists
// none.
type abiListWorlds struct {
}

// WorldInfo describes a world.
type WorldInfo struct {
	// An event that is sent to this handle goes to that world's handlers, and one that comes from there
	// has it as its entity. No entity has it.
	Address Entity
	// Its name.
	Name Text[[32]byte]
	// It is running, as far as this world knows.
	Up bool
	// It is this world.
	Here bool
}

// FindWorld finds the world with each name.
type abiFindWorld struct {
}

// WorldName is a name to look for.
type WorldName struct {
	// The name.
	Name Text[[32]byte]
}

// ReadWorld describes the world at each address.
type abiReadWorld struct {
}

// Velocity is how fast an entity moves, in blocks a second. Moving it is left to a mod or the
// embedder.
type Velocity struct {
	// East.
	X float32
	// Up.
	Y float32
	// South.
	Z float32
}

// NonTicking hides an entity from systems that run on the tick, unless their query names it.
type NonTicking struct {
}

// Living gives an entity stats, tags and effects for as long as it has this component.
type Living struct {
}

// Dead marks a living entity from its death until it is revived. Only the host writes it.
type Dead struct {
	// The tick of its death.
	Tick uint64
	// Who killed it, or nobody.
	Killer Entity
}

// Player marks an entity as a player's, for the conditions that ask.
type Player struct {
	// The game mode, such as "Adventure" or "Creative".
	GameMode Text[[16]byte]
}

// Activity holds the flags that built-in conditions of the same names read.
type Activity struct {
	// It is sprinting.
	Sprinting bool
	// It is gliding.
	Gliding bool
	// It is charging an attack.
	Charging bool
	// It is holding up a shield or weapon.
	Wielding bool
	// It cannot breathe.
	Suffocating bool
	// Its health may regenerate.
	RegenHealth bool
}

// Hit is about to land on the event's entity. A handler may change its amount, or cancel it.
type Hit struct {
	// The damage cause.
	Cause CauseID
	// Who gets the credit, or nobody.
	Attacker Entity
	// The effect whose cycle it is, or none for a direct hit.
	Effect EffectID
	// The damage before resistances.
	Amount float64
}

// Damaged tells that a hit landed on the event's entity, however little of it got through.
type Damaged struct {
	// The damage cause.
	Cause CauseID
	// Who gets the credit, or nobody.
	Attacker Entity
	// The effect whose cycle it was, or none for a direct hit.
	Effect EffectID
	// What came off Health.
	Dealt float64
	// What shields took.
	Absorbed float64
	// A guard voided it.
	Deflected bool
}

// Died tells that the event's entity has died.
type Died struct {
	// Who killed it, or nobody.
	Killer Entity
	// The cause of the last hit, if there was one.
	Cause CauseID
	// The effect that killed it, if one did.
	Effect EffectID
	// The player who killed it, even one who has gone offline since, or none. Clients do not get it.
	Player PlayerID
}

// Revived tells that the event's entity is alive again.
type Revived struct {
}

// EffectApplied tells that an application to the event's entity was not refused.
type EffectApplied struct {
	// The effect.
	Effect EffectID
	// Who applied it, or nobody.
	Caster Entity
	// What came of it.
	Result ApplyResult
}

// EffectRefused tells that an application to the event's entity was refused.
type EffectRefused struct {
	// The effect.
	Effect EffectID
	// Who applied it, or nobody.
	Caster Entity
	// The effect that gave immunity, or the condition that failed. AssetName gives its id.
	Because Asset
	// Why it was refused.
	Result ApplyResult
}

// EffectCycled tells that an effect on the event's entity ran one cycle.
type EffectCycled struct {
	// The effect.
	Effect EffectID
	// Who gets the credit, or nobody.
	Caster Entity
	// The stacks that it ran with.
	Stacks uint32
	// The cycles that the instance has run, this one included.
	Cycles uint32
}

// EffectRemoved tells that an effect on the event's entity ended.
type EffectRemoved struct {
	// The effect.
	Effect EffectID
	// Who applied it, or nobody.
	Caster Entity
	// Why it ended.
	Ending Ending
}

// Nameplate is the name that is shown above an entity.
type Nameplate struct {
	// What it says.
	Text Text[[64]byte]
}

// UIComponents says which indicators are shown with an entity.
type UIComponents struct {
	// A bar for its Health.
	HealthBar bool
	// A number for each hit.
	DamageNumbers bool
	// An icon for each effect.
	EffectIcons bool
}

// CombatText floats up from an entity, once for each value that it takes.
type CombatText struct {
	// What it says.
	Text Text[[32]byte]
	// Its colour, as 0xRRGGBB.
	Color uint32
	// Raise it to show the same text again.
	Serial uint32
}

// Model is what an entity looks like. Clients get an effect's model in its place, and for a living
// entity without it, the one from SetModel.
type ModelComponent struct {
	// The model.
	Model ModelID
	// Its scale. 0 means 1.
	Scale float32
}

// PlayerSkin is a player's look.
type PlayerSkin struct {
	// The skin, in the client's own terms.
	Skin Text[[64]byte]
	// Its tint, as 0xRRGGBB.
	Color uint32
}

// Item shows an entity as an item.
type ItemComponent struct {
	// The item.
	Item ItemID
	// How many.
	Count uint32
}

// Block shows an entity as a block.
type BlockComponent struct {
	// The type of block.
	Block BlockID
}

// Equipment is what an entity is seen to hold and wear.
type Equipment struct {
	// In its main hand.
	MainHand ItemID
	// In its other hand.
	OffHand ItemID
	// On its head.
	Head ItemID
	// On its chest.
	Chest ItemID
	// On its hands.
	Hands ItemID
	// On its legs.
	Legs ItemID
}

// EntityStats is one stat of a living entity. Only clients have it, once for each stat that they may
// see.
type EntityStats struct {
	// The stat.
	Stat StatID
	// Its value.
	Value float64
	// Its minimum.
	Min float64
	// Its maximum, which may be infinite.
	Max float64
}

// Transform is how an entity is turned and scaled. Where it is, is its Position.
type Transform struct {
	// Radians about the vertical, from south towards east. Clients get 256 steps to a turn.
	Yaw float32
	// Radians above the horizontal.
	Pitch float32
	// Radians about the direction that it faces.
	Roll float32
	// Its size. 0 means 1.
	Scale float32
}

// MovementStates tells clients how to animate an entity's movement.
type MovementStates struct {
	// It stands on something.
	OnGround bool
	// It is walking.
	Walking bool
	// It is sprinting.
	Sprinting bool
	// It is crouching.
	Crouching bool
	// It is jumping.
	Jumping bool
	// It is falling.
	Falling bool
	// It is swimming.
	Swimming bool
	// It is climbing.
	Climbing bool
	// It is flying.
	Flying bool
	// It is gliding.
	Gliding bool
}

// EntityEffects is one effect on a living entity. Only clients have it, once for each effect.
type EntityEffects struct {
	// The effect.
	Effect EffectID
	// The tick on which it expires, or 0 if it is infinite.
	Expires uint64
	// The ticks that its latest application gave it.
	Duration uint64
	// Points for a shield, and hits for a guard. Only the owner is told.
	Charges float64
	// Its stacks, from 1.
	Stacks uint32
	// The cycles that it has run. A rise is the cue to show one.
	Cycles uint32
	// A condition has failed, so it does nothing for now.
	Suspended bool
}

// Interactions names what a player can do with an entity.
type Interactions struct {
	// What the primary button does.
	Primary Text[[32]byte]
	// What the secondary button does.
	Secondary Text[[32]byte]
	// What the use key does.
	Use Text[[32]byte]
}

// DynamicLight makes an entity glow.
type DynamicLight struct {
	// Its colour, as 0xRRGGBB.
	Color uint32
	// How far it reaches, in blocks.
	Radius float32
}

// Interactable marks an entity that players can use.
type Interactable struct {
}

// Intangible marks an entity that nothing collides with.
type Intangible struct {
}

// Invulnerable keeps hits from hurting a living entity, as an effect that is Invulnerable does.
type Invulnerable struct {
}

// RespondToHit marks an entity that clients show reacting to a hit.
type RespondToHit struct {
}

// HitboxCollision is the box with which an entity collides, centred above its position.
type HitboxCollision struct {
	// Its width, in blocks.
	Width float32
	// Its height, in blocks.
	Height float32
	// Others may push into it.
	Soft bool
}

// Repulsion pushes others away from an entity.
type Repulsion struct {
	// How far it reaches, in blocks.
	Radius float32
	// The push at that distance.
	MinForce float32
	// The push at its centre.
	MaxForce float32
}

// Prediction ties an entity to the one that its owner's client made in advance. Only the owner is
// told.
type Prediction struct {
	// The number that the client gave it.
	Number uint64
}

// Audio is a sound that an entity makes.
type Audio struct {
	// The sound, in the client's own terms.
	Sound Text[[64]byte]
	// Its volume, where 1 is as recorded.
	Volume float32
	// Raise it to play the same sound again.
	Serial uint32
	// It repeats.
	Loop bool
}

// Mounted says what an entity rides.
type Mounted struct {
	// What it rides.
	Mount Entity
	// Where it sits, from the mount's position.
	Offset Vec3
}

// NewSpawn marks an entity in the update in which a client first sees it. Only clients have it.
type NewSpawn struct {
}

// ActiveAnimations names the animations that an entity is playing.
type ActiveAnimations struct {
	// Its gait.
	Movement Text[[32]byte]
	// What it is doing.
	Action Text[[32]byte]
	// Its state, such as asleep.
	Status Text[[32]byte]
	// Its expression or gesture.
	Emote Text[[32]byte]
}

// TerrainAnchor keeps the terrain around an entity loaded.
type TerrainAnchor struct {
	// In chunks, up to the host's ViewRadius. 0 is the entity's own column.
	Radius uint32
}

// TerrainEdit is about to change a block or a fluid. The event's entity is the actor. A handler may
// cancel it, but not change it.
type TerrainEdit struct {
	// Who acts, as the mod says, or nobody.
	Actor Entity
	// The mod that gave the command, or none for the host. AssetName gives its id.
	Source Asset
	// What is there.
	Before Voxel
	// What will be.
	After Voxel
	// Where.
	At BlockPos
}

// ColumnGenerated tells that the generator has just made a column. A handler may build on it with
// ShapeColumn.
type ColumnGenerated struct {
	// The world's seed.
	Seed uint64
	// The column.
	Column ColumnPos
}

// Account says which player an entity is. Only the host writes it.
type Account struct {
	// The player, online or not.
	Player PlayerID
	// Their name, which no other player has in any letter case.
	Name Text[[32]byte]
	// Their language, such as "en-US".
	Locale Text[[16]byte]
}

// EntityViewer sets how far a player sees.
type EntityViewer struct {
	// In chunks, up to the host's ViewRadius.
	Radius uint32
}

// OwnedBy gives an entity an owner, who receives what is sent to owners. A player owns their own
// entity.
type OwnedBy struct {
	// The owner.
	Player PlayerID
}

// Concealed keeps an entity from every client but its owner's.
type Concealed struct {
}

// Joined tells that the event's entity is a player who has just come online.
type Joined struct {
	// The player.
	Player PlayerID
	// They have not been here before.
	First bool
}

// Leaving tells that the event's entity is a player who is going offline. The entity is unloaded
// once this has been handled.
type Leaving struct {
	// The player.
	Player PlayerID
}

// Chat is a line that the event's entity, a player, is about to say to everyone. A handler may
// change or cancel it.
type Chat struct {
	// Who says it. Changing this has no effect.
	Player PlayerID
	// What they say.
	Text Text[[256]byte]
}

// Unloadable lets an entity leave the world with the chunk column that its Position is in, and
// return with it. Observers are told Unload and Load, it keeps its handle, and time stands still for
// it in between.
type Unloadable struct {
}

// Departing tells that the event's entity is a player who is about to leave for another world.
// Leaving follows at once.
type Departing struct {
	// The player.
	Player PlayerID
	// Where they are going.
	World Text[[32]byte]
}

// Arrived follows Joined for a player who has come from another world. They still have the Position
// that they had there.
type Arrived struct {
	// The player.
	Player PlayerID
	// The world that they left.
	From Text[[32]byte]
	// What Transfer was given.
	Door Text[[32]byte]
	// They have not been in this world before.
	First bool
}

// TransferFailed tells that the event's entity is a player who stays in this world. If Departing was
// sent, it follows their next Joined.
type TransferFailed struct {
	// The player.
	Player PlayerID
	// Where they were to go.
	World Text[[32]byte]
	// What stood in the way.
	Why Obstacle
}

// Do appends the command to the system's others.
func (c ApplyEffect) Do(t *Tick) { *(*ApplyEffect)(place(kindApplyEffect, 64, submit)) = c }

// Do appends the command to the system's others.
func (c RemoveEffect) Do(t *Tick) { *(*RemoveEffect)(place(kindRemoveEffect, 24, submit)) = c }

// Do appends the command to the system's others.
func (c ClearEffects) Do(t *Tick) { *(*ClearEffects)(place(kindClearEffects, 8, submit)) = c }

// Do appends the command to the system's others.
func (c Damage) Do(t *Tick) { *(*Damage)(place(kindDamage, 32, submit)) = c }

// Do appends the command to the system's others.
func (c ChangeStat) Do(t *Tick) { *(*ChangeStat)(place(kindChangeStat, 24, submit)) = c }

// Do appends the command to the system's others.
func (c SetStat) Do(t *Tick) { *(*SetStat)(place(kindSetStat, 24, submit)) = c }

// Do appends the command to the system's others.
func (c SetModifier) Do(t *Tick) { *(*SetModifier)(place(kindSetModifier, 40, submit)) = c }

// Do appends the command to the system's others.
func (c ClearModifier) Do(t *Tick) { *(*ClearModifier)(place(kindClearModifier, 16, submit)) = c }

// Do appends the command to the system's others.
func (c AdjustEffect) Do(t *Tick) { *(*AdjustEffect)(place(kindAdjustEffect, 32, submit)) = c }

// Do appends the command to the system's others.
func (c Revive) Do(t *Tick) { *(*Revive)(place(kindRevive, 8, submit)) = c }

// Do appends the command to the system's others.
func (c AddTag) Do(t *Tick) { *(*AddTag)(place(kindAddTag, 16, submit)) = c }

// Do appends the command to the system's others.
func (c RemoveTag) Do(t *Tick) { *(*RemoveTag)(place(kindRemoveTag, 16, submit)) = c }

// Do appends the command to the system's others.
func (c SetModel) Do(t *Tick) { *(*SetModel)(place(kindSetModel, 16, submit)) = c }

// Do appends the command to the system's others.
func (c SetBlock) Do(t *Tick) { *(*SetBlock)(place(kindSetBlock, 32, submit)) = c }

// Do appends the command to the system's others.
func (c SetFluid) Do(t *Tick) { *(*SetFluid)(place(kindSetFluid, 32, submit)) = c }

// Do appends the command to the system's others.
func (c FillBlocks) Do(t *Tick) { *(*FillBlocks)(place(kindFillBlocks, 48, submit)) = c }

// Do appends the command to the system's others.
func (c FillFluid) Do(t *Tick) { *(*FillFluid)(place(kindFillFluid, 48, submit)) = c }

// Do appends the command to the system's others.
func (c ShapeColumn) Do(t *Tick) { *(*ShapeColumn)(place(kindShapeColumn, 56, submit)) = c }

// Do appends the command to the system's others.
func (c ShowBlock) Do(t *Tick) { *(*ShowBlock)(place(kindShowBlock, 32, submit)) = c }

// Do appends the command to the system's others.
func (c ShowTrueBlock) Do(t *Tick) { *(*ShowTrueBlock)(place(kindShowTrueBlock, 24, submit)) = c }

// Do appends the command to the system's others.
func (c Reply) Do(t *Tick) { *(*Reply)(place(kindReply, 384, submit)) = c }

// Do appends the command to the system's others.
func (c Transfer) Do(t *Tick) { *(*Transfer)(place(kindTransfer, 72, submit)) = c }

// WhyGone is [WhyGoneEach] for one key.
func WhyGone(t *Tick, key Entity) (Removal, bool) {
	return askRow[Removal](t, request(kindWhyGone, abiWhyGone{}), key)
}

// WhyGoneEach tells how each entity was removed, if that was recently or the host has unloaded it.
func WhyGoneEach(t *Tick, keys []Entity) ([]Removal, []bool) {
	return askRowEach[Removal](t, request(kindWhyGone, abiWhyGone{}), keys)
}

// ReadStat is [ReadStatEach] for one key.
func ReadStat(t *Tick, key Entity, stat StatID) (StatValue, bool) {
	return askRow[StatValue](t, request(kindReadStat, abiReadStat{Stat: stat}), key)
}

// ReadStatEach reads a stat of each living entity.
func ReadStatEach(t *Tick, keys []Entity, stat StatID) ([]StatValue, []bool) {
	return askRowEach[StatValue](t, request(kindReadStat, abiReadStat{Stat: stat}), keys)
}

// HasTag is [HasTagEach] for one key.
func HasTag(t *Tick, key Entity, tag TagID) bool {
	return askWhether(t, request(kindHasTag, abiHasTag{Tag: tag}), key)
}

// HasTagEach tells whether each entity has a tag, of its own or from an effect.
func HasTagEach(t *Tick, keys []Entity, tag TagID) []bool {
	return askWhetherEach(t, request(kindHasTag, abiHasTag{Tag: tag}), keys)
}

// AssetsWithTag lists the assets of one kind that have a tag, in order of id.
func AssetsWithTag(t *Tick, tag TagID, kind string) []Asset {
	return askList[Asset](t, request(kindAssetsWithTag, abiAssetsWithTag{Tag: tag, Kind: TextOf[[128]byte](kind)}), noKey{})
}

// AssetName is [AssetNameEach] for one key.
func AssetName(t *Tick, key Asset) []uint8 {
	return askList[uint8](t, request(kindAssetName, abiAssetName{}), key)
}

// AssetNameEach gives the id of each asset, in UTF-8.
func AssetNameEach(t *Tick, keys []Asset) Lists[uint8] {
	return askListEach[uint8](t, request(kindAssetName, abiAssetName{}), keys)
}

// ExplainStat is [ExplainStatEach] for one key.
func ExplainStat(t *Tick, key Entity, stat StatID) []uint8 {
	return askList[uint8](t, request(kindExplainStat, abiExplainStat{Stat: stat}), key)
}

// ExplainStatEach tells, in lines of UTF-8, why a stat of each living entity has its value.
func ExplainStatEach(t *Tick, keys []Entity, stat StatID) Lists[uint8] {
	return askListEach[uint8](t, request(kindExplainStat, abiExplainStat{Stat: stat}), keys)
}

// ReadEffect is [ReadEffectEach] for one key.
func ReadEffect(t *Tick, key Entity, effect EffectID) (EffectState, bool) {
	return askRow[EffectState](t, request(kindReadEffect, abiReadEffect{Effect: effect}), key)
}

// ReadEffectEach reads an effect of each entity that has it.
func ReadEffectEach(t *Tick, keys []Entity, effect EffectID) ([]EffectState, []bool) {
	return askRowEach[EffectState](t, request(kindReadEffect, abiReadEffect{Effect: effect}), keys)
}

// ListEffects is [ListEffectsEach] for one key.
func ListEffects(t *Tick, key Entity) []EffectState {
	return askList[EffectState](t, request(kindListEffects, abiListEffects{}), key)
}

// ListEffectsEach lists each entity's effects, oldest first.
func ListEffectsEach(t *Tick, keys []Entity) Lists[EffectState] {
	return askListEach[EffectState](t, request(kindListEffects, abiListEffects{}), keys)
}

// ReadMovement is [ReadMovementEach] for one key.
func ReadMovement(t *Tick, key Entity) (Movement, bool) {
	return askRow[Movement](t, request(kindReadMovement, abiReadMovement{}), key)
}

// ReadMovementEach reads what each entity's effects do to its movement.
func ReadMovementEach(t *Tick, keys []Entity) ([]Movement, []bool) {
	return askRowEach[Movement](t, request(kindReadMovement, abiReadMovement{}), keys)
}

// AbilityLocked is [AbilityLockedEach] for one key.
func AbilityLocked(t *Tick, key Entity, ability string) bool {
	return askWhether(t, request(kindAbilityLocked, abiAbilityLocked{Ability: TextOf[[32]byte](ability)}), key)
}

// AbilityLockedEach tells whether an effect locks an ability of each entity.
func AbilityLockedEach(t *Tick, keys []Entity, ability string) []bool {
	return askWhetherEach(t, request(kindAbilityLocked, abiAbilityLocked{Ability: TextOf[[32]byte](ability)}), keys)
}

// ReadModel is [ReadModelEach] for one key.
func ReadModel(t *Tick, key Entity) (Appearance, bool) {
	return askRow[Appearance](t, request(kindReadModel, abiReadModel{}), key)
}

// ReadModelEach reads the model that each living entity shows.
func ReadModelEach(t *Tick, keys []Entity) ([]Appearance, []bool) {
	return askRowEach[Appearance](t, request(kindReadModel, abiReadModel{}), keys)
}

// MatchesPattern is [MatchesPatternEach] for one key.
func MatchesPattern(t *Tick, key Entity, pattern PatternID) bool {
	return askWhether(t, request(kindMatchesPattern, abiMatchesPattern{Pattern: pattern}), key)
}

// MatchesPatternEach tells whether each entity's tags match a tag pattern.
func MatchesPatternEach(t *Tick, keys []Entity, pattern PatternID) []bool {
	return askWhetherEach(t, request(kindMatchesPattern, abiMatchesPattern{Pattern: pattern}), keys)
}

// AssetsMatching lists the assets of one kind that match a tag pattern, in order of id.
func AssetsMatching(t *Tick, pattern PatternID, kind string) []Asset {
	return askList[Asset](t, request(kindAssetsMatching, abiAssetsMatching{Pattern: pattern, Kind: TextOf[[128]byte](kind)}), noKey{})
}

// AssetHasTag is [AssetHasTagEach] for one key.
func AssetHasTag(t *Tick, key Asset, tag TagID, kind string) bool {
	return askWhether(t, request(kindAssetHasTag, abiAssetHasTag{Tag: tag, Kind: TextOf[[128]byte](kind)}), key)
}

// AssetHasTagEach tells whether each asset of one kind has a tag.
func AssetHasTagEach(t *Tick, keys []Asset, tag TagID, kind string) []bool {
	return askWhetherEach(t, request(kindAssetHasTag, abiAssetHasTag{Tag: tag, Kind: TextOf[[128]byte](kind)}), keys)
}

// InGroup is [InGroupEach] for one key.
func InGroup(t *Tick, key Asset, group GroupID, asker Asset, player bool) bool {
	return askWhether(t, request(kindInGroup, abiInGroup{Group: group, Asker: asker, Player: player}), key)
}

// InGroupEach tells whether each NPC role is in a group.
func InGroupEach(t *Tick, keys []Asset, group GroupID, asker Asset, player bool) []bool {
	return askWhetherEach(t, request(kindInGroup, abiInGroup{Group: group, Asker: asker, Player: player}), keys)
}

// ReadBlock is [ReadBlockEach] for one key.
func ReadBlock(t *Tick, key BlockPos) (BlockState, bool) {
	return askRow[BlockState](t, request(kindReadBlock, abiReadBlock{}), key)
}

// ReadBlockEach describes each place that is loaded.
func ReadBlockEach(t *Tick, keys []BlockPos) ([]BlockState, []bool) {
	return askRowEach[BlockState](t, request(kindReadBlock, abiReadBlock{}), keys)
}

// ReadRegion is [ReadRegionEach] for one key.
func ReadRegion(t *Tick, key BlockBox) []BlockState {
	return askList[BlockState](t, request(kindReadRegion, abiReadRegion{}), key)
}

// ReadRegionEach describes every place in each box of at most 262,144. X runs fastest, then Z, then
// Y.
func ReadRegionEach(t *Tick, keys []BlockBox) Lists[BlockState] {
	return askListEach[BlockState](t, request(kindReadRegion, abiReadRegion{}), keys)
}

// SurfaceAt is [SurfaceAtEach] for one key.
func SurfaceAt(t *Tick, key BlockPos) (int32, bool) {
	return askRow[int32](t, request(kindSurfaceAt, abiSurfaceAt{}), key)
}

// SurfaceAtEach gives the Y just above the highest solid block at the X and Z of each place that is
// loaded, or -128 if there is none.
func SurfaceAtEach(t *Tick, keys []BlockPos) ([]int32, []bool) {
	return askRowEach[int32](t, request(kindSurfaceAt, abiSurfaceAt{}), keys)
}

// CastRay is [CastRayEach] for one key.
func CastRay(t *Tick, key TerrainRay, fluids bool, passable bool) (TerrainHit, bool) {
	return askRow[TerrainHit](t, request(kindCastRay, abiCastRay{Fluids: fluids, Passable: passable}), key)
}

// CastRayEach finds the first solid block along each ray. A ray finds nothing once it reaches
// terrain that is not loaded.
func CastRayEach(t *Tick, keys []TerrainRay, fluids bool, passable bool) ([]TerrainHit, []bool) {
	return askRowEach[TerrainHit](t, request(kindCastRay, abiCastRay{Fluids: fluids, Passable: passable}), keys)
}

// SeenBy is [SeenByEach] for one key.
func SeenBy(t *Tick, key Entity) []Entity {
	return askList[Entity](t, request(kindSeenBy, abiSeenBy{}), key)
}

// SeenByEach lists the players who had each entity in view at the end of the last tick.
func SeenByEach(t *Tick, keys []Entity) Lists[Entity] {
	return askListEach[Entity](t, request(kindSeenBy, abiSeenBy{}), keys)
}

// ReadPlayer is [ReadPlayerEach] for one key.
func ReadPlayer(t *Tick, key PlayerID) (PlayerInfo, bool) {
	return askRow[PlayerInfo](t, request(kindReadPlayer, abiReadPlayer{}), key)
}

// ReadPlayerEach describes each player who has ever joined.
func ReadPlayerEach(t *Tick, keys []PlayerID) ([]PlayerInfo, []bool) {
	return askRowEach[PlayerInfo](t, request(kindReadPlayer, abiReadPlayer{}), keys)
}

// FindPlayer is [FindPlayerEach] for one key.
func FindPlayer(t *Tick, key string) (PlayerInfo, bool) {
	return askRow[PlayerInfo](t, request(kindFindPlayer, abiFindPlayer{}), PlayerName{TextOf[[32]byte](key)})
}

// FindPlayerEach finds the player with each name, in any letter case, online or not.
func FindPlayerEach(t *Tick, keys []PlayerName) ([]PlayerInfo, []bool) {
	return askRowEach[PlayerInfo](t, request(kindFindPlayer, abiFindPlayer{}), keys)
}

// HasPermission is [HasPermissionEach] for one key.
func HasPermission(t *Tick, key Entity, permission string) bool {
	return askWhether(t, request(kindHasPermission, abiHasPermission{Permission: TextOf[[64]byte](permission)}), key)
}

// HasPermissionEach tells whether each entity is a player with a role that gives a permission.
func HasPermissionEach(t *Tick, keys []Entity, permission string) []bool {
	return askWhetherEach(t, request(kindHasPermission, abiHasPermission{Permission: TextOf[[64]byte](permission)}), keys)
}

// PlayerHasPermission is [PlayerHasPermissionEach] for one key.
func PlayerHasPermission(t *Tick, key PlayerID, permission string) bool {
	return askWhether(t, request(kindPlayerHasPermission, abiPlayerHasPermission{Permission: TextOf[[64]byte](permission)}), key)
}

// PlayerHasPermissionEach tells whether each player, online or not, has a role that gives a
// permission.
func PlayerHasPermissionEach(t *Tick, keys []PlayerID, permission string) []bool {
	return askWhetherEach(t, request(kindPlayerHasPermission, abiPlayerHasPermission{Permission: TextOf[[64]byte](permission)}), keys)
}

// WallClock gives the real time of this tick, in milliseconds since 1970 in UTC. Within a world it
// never goes back.
func WallClock(t *Tick) int64 {
	return askOnly[int64](t, request(kindWallClock, abiWallClock{}), noKey{})
}

// ListWorlds lists every world that this one has heard of, and itself. A world that runs alone lists
// none.
func ListWorlds(t *Tick) []WorldInfo {
	return askList[WorldInfo](t, request(kindListWorlds, abiListWorlds{}), noKey{})
}

// FindWorld is [FindWorldEach] for one key.
func FindWorld(t *Tick, key string) (WorldInfo, bool) {
	return askRow[WorldInfo](t, request(kindFindWorld, abiFindWorld{}), WorldName{TextOf[[32]byte](key)})
}

// FindWorldEach finds the world with each name.
func FindWorldEach(t *Tick, keys []WorldName) ([]WorldInfo, []bool) {
	return askRowEach[WorldInfo](t, request(kindFindWorld, abiFindWorld{}), keys)
}

// ReadWorld is [ReadWorldEach] for one key.
func ReadWorld(t *Tick, key Entity) (WorldInfo, bool) {
	return askRow[WorldInfo](t, request(kindReadWorld, abiReadWorld{}), key)
}

// ReadWorldEach describes the world at each address.
func ReadWorldEach(t *Tick, keys []Entity) ([]WorldInfo, []bool) {
	return askRowEach[WorldInfo](t, request(kindReadWorld, abiReadWorld{}), keys)
}

var builtins = []builtin{
	{"Position", "host/Position", abiRoleComponent},
	{"Velocity", "host/Velocity", abiRoleComponent},
	{"NonTicking", "host/NonTicking", abiRoleComponent},
	{"Living", "host/Living", abiRoleComponent},
	{"Dead", "host/Dead", abiRoleComponent},
	{"Player", "host/Player", abiRoleComponent},
	{"Activity", "host/Activity", abiRoleComponent},
	{"Hit", "host/Hit", abiRoleEvent},
	{"Damaged", "host/Damaged", abiRoleEvent},
	{"Died", "host/Died", abiRoleEvent},
	{"Revived", "host/Revived", abiRoleEvent},
	{"EffectApplied", "host/EffectApplied", abiRoleEvent},
	{"EffectRefused", "host/EffectRefused", abiRoleEvent},
	{"EffectCycled", "host/EffectCycled", abiRoleEvent},
	{"EffectRemoved", "host/EffectRemoved", abiRoleEvent},
	{"Nameplate", "host/Nameplate", abiRoleComponent},
	{"UIComponents", "host/UIComponents", abiRoleComponent},
	{"CombatText", "host/CombatText", abiRoleComponent},
	{"ModelComponent", "host/Model", abiRoleComponent},
	{"PlayerSkin", "host/PlayerSkin", abiRoleComponent},
	{"ItemComponent", "host/Item", abiRoleComponent},
	{"BlockComponent", "host/Block", abiRoleComponent},
	{"Equipment", "host/Equipment", abiRoleComponent},
	{"EntityStats", "host/EntityStats", abiRoleComponent},
	{"Transform", "host/Transform", abiRoleComponent},
	{"MovementStates", "host/MovementStates", abiRoleComponent},
	{"EntityEffects", "host/EntityEffects", abiRoleComponent},
	{"Interactions", "host/Interactions", abiRoleComponent},
	{"DynamicLight", "host/DynamicLight", abiRoleComponent},
	{"Interactable", "host/Interactable", abiRoleComponent},
	{"Intangible", "host/Intangible", abiRoleComponent},
	{"Invulnerable", "host/Invulnerable", abiRoleComponent},
	{"RespondToHit", "host/RespondToHit", abiRoleComponent},
	{"HitboxCollision", "host/HitboxCollision", abiRoleComponent},
	{"Repulsion", "host/Repulsion", abiRoleComponent},
	{"Prediction", "host/Prediction", abiRoleComponent},
	{"Audio", "host/Audio", abiRoleComponent},
	{"Mounted", "host/Mounted", abiRoleComponent},
	{"NewSpawn", "host/NewSpawn", abiRoleComponent},
	{"ActiveAnimations", "host/ActiveAnimations", abiRoleComponent},
	{"TerrainAnchor", "host/TerrainAnchor", abiRoleComponent},
	{"TerrainEdit", "host/TerrainEdit", abiRoleEvent},
	{"ColumnGenerated", "host/ColumnGenerated", abiRoleEvent},
	{"Account", "host/Account", abiRoleComponent},
	{"EntityViewer", "host/EntityViewer", abiRoleComponent},
	{"OwnedBy", "host/OwnedBy", abiRoleComponent},
	{"Concealed", "host/Concealed", abiRoleComponent},
	{"Joined", "host/Joined", abiRoleEvent},
	{"Leaving", "host/Leaving", abiRoleEvent},
	{"Chat", "host/Chat", abiRoleEvent},
	{"Unloadable", "host/Unloadable", abiRoleComponent},
	{"Departing", "host/Departing", abiRoleEvent},
	{"Arrived", "host/Arrived", abiRoleEvent},
	{"TransferFailed", "host/TransferFailed", abiRoleEvent},
}
