package abi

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

// ApplyResult is what came of an application.
type ApplyResult uint8

const (
	// A new instance began.
	ApplyResultAdded ApplyResult = iota
	// A new instance began, suspended by a condition.
	ApplyResultSuspended
	// An instance was refreshed, extended or stacked.
	ApplyResultReapplied
	// The entity had the effect, and nothing changed.
	ApplyResultIgnored
	// Refused: the entity has gone, or is not living.
	ApplyResultGone
	// Refused: the entity is dead.
	ApplyResultDead
	// Refused: another effect gives immunity.
	ApplyResultImmune
	// Refused: a condition failed.
	ApplyResultCondition
	// Refused: a mod's condition faulted.
	ApplyResultFault
	// Refused: the entity or the world has too many effects.
	ApplyResultLimit
)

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

// Ending is why an effect ended.
type Ending uint8

const (
	// Its time ran out.
	EndingExpired Ending = iota
	// A command removed it.
	EndingRemoved
	// One of its conditions failed.
	EndingConditionFailed
	// Another effect dispelled it.
	EndingDispelled
	// Its charges were spent.
	EndingSpent
	// It was winding down, and was applied again.
	EndingReplaced
	// All of the entity's effects were cleared.
	EndingCleared
	// The entity died.
	EndingDied
	// The entity has gone, or is no longer living.
	EndingDespawned
)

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
	Player PlayerID `wire:"server"`
}

// Revived tells that the event's entity is alive again.
type Revived struct{}
