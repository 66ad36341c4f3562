package abi

import "github.com/modhost/modhost/schema"

// Living gives an entity stats, tags and effects for as long as it has this component.
type Living struct{}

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
	GameMode schema.Text[[16]byte]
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

// RemovalBehavior is how a removed effect ends.
type RemovalBehavior uint8

const (
	// As the effect's file says.
	RemovalBehaviorDefault RemovalBehavior = iota
	// At once.
	RemovalBehaviorComplete
	// In the next effect step.
	RemovalBehaviorDuration
	// An infinite instance runs for its duration, then ends.
	RemovalBehaviorInfinite
)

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

// ReadStat reads a stat of each living entity.
type ReadStat struct {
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
type HasTag struct {
	// The tag.
	Tag TagID
}

// AssetsWithTag lists the assets of one kind that have a tag, in order of id.
type AssetsWithTag struct {
	// The tag.
	Tag TagID
	// The kind of asset, such as "Effect".
	Kind schema.Text[[128]byte]
}

// ReadAsset reads each asset of a kind that a mod declared.
type ReadAsset struct {
	// The kind of asset.
	Type uint32
}

// AssetName gives the id of each asset, in UTF-8.
type AssetName struct{}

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

// Died tells that the event's entity has died.
type Died struct {
	// Who killed it, or nobody.
	Killer Entity
	// The cause of the last hit, if there was one.
	Cause CauseID
	// The effect that killed it, if one did.
	Effect EffectID
}
