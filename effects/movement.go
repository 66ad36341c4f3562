package effects

import (
	"slices"
	"strings"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags/diagnose"
)

// Movement is what an entity's active effects add up to, stats and tags aside.
type Movement struct {
	Speed, Knockback float64
	Locks            Locks
	Abilities        Abilities
	Invulnerable     bool
}

var unhindered = Movement{Speed: 1, Knockback: 1}

// Locks is a set of locked movements.
type Locks uint8

// The movements that can be locked.
const (
	LockForward Locks = 1 << iota
	LockBackward
	LockLeft
	LockRight
	LockSprint
	LockJump
	LockCrouch
	LockAll = LockCrouch<<1 - 1
)

// Abilities is a set of locked abilities.
type Abilities uint32

// The position of a name is its bit, so new ones go at the end.
var abilityNames = []string{
	"Primary", "Secondary", "Ability1", "Ability2", "Ability3", "Use", "Pick", "Pickup", "Dodge",
	"SwapTo", "SwapFrom", "Wielding", "Held", "HeldOffhand", "Equipped", "GameModeSwap",
	"Collision", "CollisionEnter", "CollisionLeave", "EntityStatEffect", "Death",
	"ProjectileSpawn", "ProjectileHit", "ProjectileMiss", "ProjectileBounce",
}

// Ability returns the set of one ability, named in any letter case. It is empty for an unknown name.
func Ability(name string) Abilities {
	for i, known := range abilityNames {
		if strings.EqualFold(name, known) {
			return 1 << i
		}
	}
	return 0
}

func compileMovement(def Definition, at diagnose.Place) Movement {
	a := valueOr(def.ApplicationEffects, ApplicationEffects{})
	m := Movement{
		Speed:        inRange(valueOr(a.HorizontalSpeedMultiplier, 1), -MaxFactor, MaxFactor, at.At("HorizontalSpeedMultiplier")),
		Knockback:    inRange(valueOr(a.KnockbackMultiplier, 1), -MaxFactor, MaxFactor, at.At("KnockbackMultiplier")),
		Invulnerable: def.Invulnerable,
	}
	d := valueOr(a.MovementEffects, MovementEffects{})
	for bit, locked := range []bool{d.DisableForward, d.DisableBackward, d.DisableLeft, d.DisableRight, d.DisableSprint, d.DisableJump, d.DisableCrouch} {
		if locked || d.DisableAll {
			m.Locks |= 1 << bit
		}
	}
	for i, name := range valueOr(a.AbilityEffects, AbilityEffects{}).Disabled {
		if Ability(name) == 0 {
			at.At("AbilityEffects", "Disabled").Item(i).Warnf("%s", at.Unknown("ability", name, slices.Values(abilityNames)))
		}
		m.Abilities |= Ability(name)
	}
	return m
}

func (m *Movement) add(other Movement, stacks uint16) {
	m.Speed = boundFactor(m.Speed * power(other.Speed, stacks))
	m.Knockback = boundFactor(m.Knockback * power(other.Knockback, stacks))
	m.Locks |= other.Locks
	m.Abilities |= other.Abilities
	m.Invulnerable = m.Invulnerable || other.Invulnerable
}

func boundFactor(x float64) float64 {
	if x = min(max(x, -MaxFactor), MaxFactor); within(x, -MaxFactor, MaxFactor) {
		return x
	}
	return 0 // zero times an overflowed power
}

// Movement returns the speed, locks and so on of an entity. One that is gone is unhindered.
func (g *Engine) Movement(target schema.Entity) Movement {
	if e := g.find(target); e != nil && e.extra != nil {
		return e.extra.movement
	}
	return unhindered
}
