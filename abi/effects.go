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

// StatPart is what a modifier changes.
type StatPart uint8

const (
	// The maximum.
	StatPartMax StatPart = iota
	// The minimum.
	StatPartMin
	// The value as it is read. Health takes no such modifier.
	StatPartValue
)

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

// Adjustment is a change to an active effect.
type Adjustment uint8

const (
	// Take one stack off, and remove the effect with its last.
	AdjustmentRemoveStack Adjustment = iota
	// Take Amount from a shield or guard.
	AdjustmentSpendCharges
	// Fill a shield or guard.
	AdjustmentRefillCharges
	// Give it the whole duration of its latest application again.
	AdjustmentRestartDuration
	// Make its next cycle due one cooldown from now.
	AdjustmentRestartSchedule
)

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
