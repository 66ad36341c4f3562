package abi

import "github.com/modhost/modhost/schema"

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

// ExplainStat tells, in lines of UTF-8, why a stat of each living entity has its value.
type ExplainStat struct {
	// The stat.
	Stat StatID
}

// ReadEffect reads an effect of each entity that has it.
type ReadEffect struct {
	// The effect.
	Effect EffectID
}

// ListEffects lists each entity's effects, oldest first.
type ListEffects struct{}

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

// ReadMovement reads what each entity's effects do to its movement.
type ReadMovement struct{}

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
type AbilityLocked struct {
	// The ability, such as "Primary".
	Ability schema.Text[[32]byte]
}

// ReadModel reads the model that each living entity shows.
type ReadModel struct{}

// Appearance is what an entity looks like.
type Appearance struct {
	// Its model, or the one that an effect has changed it to.
	Model ModelID
	// The model's scale.
	Scale float64
}

// HasTag tells whether each entity has a tag, of its own or from an effect.
type HasTag struct {
	// The tag.
	Tag TagID
}

// MatchesPattern tells whether each entity's tags match a tag pattern.
type MatchesPattern struct {
	// The pattern.
	Pattern PatternID
}
