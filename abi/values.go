package abi

import "github.com/modhost/modhost/schema"

// The values that every SDK writes by hand, because it gives them behaviour.
type (
	Entity = schema.Entity
	Asset  = schema.Asset
	Vec3   = schema.Vec3
)

// EffectID refers to a status effect.
type EffectID Asset

// StatID refers to a stat.
type StatID Asset

// CauseID refers to a damage cause.
type CauseID Asset

// TagID refers to a tag in any of its forms: Category, value or Category=value.
type TagID Asset

// PrefabID refers to a prefab.
type PrefabID Asset

// ModelID refers to a model.
type ModelID Asset

// GroupID refers to a group of NPC roles.
type GroupID Asset

// PatternID refers to a tag pattern.
type PatternID Asset

// ItemID refers to an item.
type ItemID Asset

// BlockID refers to a type of block.
type BlockID Asset

// PlayerID refers to a player, and stays valid while they are offline.
type PlayerID Asset

// ModifierID refers to a keyed modifier. Any name will do.
type ModifierID Asset

// AssetKind implements [schema.Reference].
func (ItemID) AssetKind() string { return "Item" }

// AssetKind implements [schema.Reference].
func (BlockID) AssetKind() string { return "Block" }

// AssetKind implements [schema.Reference].
func (PlayerID) AssetKind() string { return "Player" }

// AssetKind implements [schema.Reference].
func (ModifierID) AssetKind() string { return "Modifier" }

// AssetKind implements [schema.Reference].
func (EffectID) AssetKind() string { return "Effect" }

// AssetKind implements [schema.Reference].
func (StatID) AssetKind() string { return "Stat" }

// AssetKind implements [schema.Reference].
func (CauseID) AssetKind() string { return "Cause" }

// AssetKind implements [schema.Reference].
func (TagID) AssetKind() string { return "Tag" }

// AssetKind implements [schema.Reference].
func (PrefabID) AssetKind() string { return "Prefab" }

// AssetKind implements [schema.Reference].
func (ModelID) AssetKind() string { return "Model" }

// AssetKind implements [schema.Reference].
func (GroupID) AssetKind() string { return "Group" }

// AssetKind implements [schema.Reference].
func (PatternID) AssetKind() string { return "Pattern" }

// Optional is a number that may be left out.
type Optional struct {
	// The number, if it is given.
	Value float64
	// Whether it is given.
	Given bool
}

// Reason says why an entity gained or lost a component.
type Reason uint8

const (
	// The entity is new.
	ReasonSpawn Reason = iota
	// The entity has come back from storage.
	ReasonLoad
	// The component was added to an existing entity.
	ReasonAttach
	// The component was removed, and the entity remains.
	ReasonDetach
	// The entity is gone for good.
	ReasonRemove
	// The entity has left for storage.
	ReasonUnload
)
