package effects

import (
	"encoding/json"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

// Definitions is everything that a [Catalog] is built from, by id.
type Definitions struct {
	Effects map[string]Definition
	// Stats gains a Health of 0 to 100, starting full, if it has none.
	Stats      map[string]StatDefinition
	Causes     map[string]CauseDefinition
	Models     map[string]ModelDefinition
	Conditions map[string]CustomCondition
}

// Problem is a mistake in a definition.
type Problem = tags.Problem

// The kinds of asset that a [Problem] can name.
const (
	KindEffect    tags.Kind = "effect"
	KindStat      tags.Kind = "stat"
	KindCause     tags.Kind = "damage cause"
	KindModel     tags.Kind = "model"
	KindCondition tags.Kind = "condition"
)

// Definition is an effect file. Times are in seconds.
type Definition struct {
	Duration        float64         `json:",omitzero" doc:"How long the effect lasts, in seconds."`
	Infinite        bool            `json:",omitzero" doc:"The effect lasts until it is removed."`
	OverlapBehavior OverlapBehavior `json:",omitzero" doc:"What a second application does to the time left. Default: Ignore, or Overwrite if MaxStacks is above 1."`
	RemovalBehavior RemovalBehavior `json:",omitzero" doc:"What an explicit removal does. Default: Complete."`
	MaxStacks       *int            `json:",omitzero" doc:"The most stacks that an instance can have. Default: 1."`
	StackExpiry     StackExpiry     `json:",omitzero" doc:"Whether expiry takes all stacks or one. Default: All."`

	ApplyConditions []Condition     `json:",omitzero" doc:"All must hold for the effect to be applied, and to stay."`
	OnConditionFail OnConditionFail `json:",omitzero" doc:"What a failed condition does to the instance. Default: Remove."`

	DamageCalculatorCooldown float64                   `json:",omitzero" doc:"Seconds between cycles. With 0 there is one cycle, on the first tick."`
	DamageCalculator         *DamageCalculator         `json:",omitzero" doc:"The hits that each cycle deals."`
	StatModifiers            map[string]float64        `json:",omitzero" doc:"Stat to the amount that each cycle adds to it, for good."`
	ValueType                ValueType                 `json:",omitzero" doc:"How the amounts of StatModifiers are read. Default: Absolute."`
	RawStatModifiers         map[string][]StatModifier `json:",omitzero" doc:"Stat to modifiers that last as long as the instance."`

	DamageResistance map[string][]Resistance `json:",omitzero" doc:"Damage cause to the resistances against it and its descendants."`
	Invulnerable     bool                    `json:",omitzero" doc:"The entity takes no damage while the instance is active."`
	Absorb           *Absorb                 `json:",omitzero" doc:"A shield that soaks up damage until it is spent."`
	Deflect          *Deflect                `json:",omitzero" doc:"A guard that voids a number of direct hits."`

	Tags        tags.Tags `json:",omitzero" doc:"The effect's own tags, which Immunity and Dispels match: category to values."`
	GrantedTags tags.Tags `json:",omitzero" doc:"Tags that the entity has while the instance is active: category to values."`
	Immunity    []string  `json:",omitzero" doc:"While this is active, other effects with any of these tags are refused."`
	Dispels     []string  `json:",omitzero" doc:"Applying this removes other effects with any of these tags."`

	ModelChange        string              `json:",omitzero" doc:"The model that the entity shows while the instance is active."`
	ApplicationEffects *ApplicationEffects `json:",omitzero" doc:"Speed, knockback, locks and the look of the active effect."`
	DeathMessageKey    string              `json:",omitzero" doc:"Translation key of the message shown when this effect kills."`
	Locale             string              `json:",omitzero" doc:"Ends the key of the death reason. Default: the id in lower case."`

	Name                     string          `json:",omitzero" doc:"Translation key of the effect's name."`
	Debuff                   bool            `json:",omitzero" doc:"Clients show the effect as harmful."`
	StatusEffectIcon         string          `json:",omitzero" doc:"The icon that clients show."`
	DamageEffects            json.RawMessage `json:",omitzero" doc:"What clients play on each hit."`
	StatModifierEffects      json.RawMessage `json:",omitzero" doc:"What clients play on each change of stats."`
	ModelOverride            json.RawMessage `json:",omitzero" doc:"Changes to the model, passed to clients as written."`
	WorldRemovalSoundEventId string          `json:",omitzero" doc:"The sound that everyone near hears when the effect ends."`
	LocalRemovalSoundEventId string          `json:",omitzero" doc:"The sound that the affected player hears when the effect ends."`
}

// DamageCalculator describes the hits of one cycle.
type DamageCalculator struct {
	BaseDamage                map[string]float64 `json:",omitzero" doc:"Damage cause to the amount of one hit."`
	Type                      DamageType         `json:",omitzero" doc:"With Dps, amounts are per second of cooldown. Default: Absolute."`
	SequentialModifierStep    float64            `json:",omitzero" doc:"The fraction of damage lost with each cycle since the latest application."`
	SequentialModifierMinimum float64            `json:",omitzero" doc:"The fraction below which SequentialModifierStep does not take the damage."`
	RandomPercentageModifier  float64            `json:",omitzero" doc:"Each hit varies by up to this fraction either way: 0.1 is 10%."`
	Class                     string             `json:",omitzero" doc:"Accepted, and has no effect."`
}

// StatModifier changes how a stat reads while an instance is active.
type StatModifier struct {
	Amount          float64         `json:",omitzero" doc:"What is added, or the factor to multiply by."`
	CalculationType CalculationType `json:",omitzero" doc:"Whether Amount is added or multiplies. Default: Additive."`
	Target          Target          `json:",omitzero" doc:"What is modified. Default: Max."`
	PerCycle        bool            `json:",omitzero" doc:"An Additive amount builds up with every cycle."`
}

// Resistance lowers, or raises, the damage of one cause.
type Resistance struct {
	Amount          float64        `json:",omitzero" doc:"Points for Flat; a fraction for Percent, where 1 is immunity and -0.5 is half as much again."`
	CalculationType ResistanceType `json:",omitzero" doc:"Flat (or Additive), or Percent (or Multiplicative). Default: Flat."`
}

// Absorb is a shield.
type Absorb struct {
	Amount float64  `json:",omitzero" doc:"The damage that one stack soaks up."`
	Causes []string `json:",omitzero" doc:"The causes covered, with their descendants. Empty covers all."`
}

// Deflect is a guard.
type Deflect struct {
	Charges int      `json:",omitzero" doc:"The number of direct hits that one stack voids."`
	Causes  []string `json:",omitzero" doc:"The causes covered, with their descendants. Empty covers all."`
}

// ApplicationEffects is what an active instance does to movement and looks.
type ApplicationEffects struct {
	HorizontalSpeedMultiplier *float64         `json:",omitzero" doc:"Multiplies speed, once for each stack. Default: 1."`
	KnockbackMultiplier       *float64         `json:",omitzero" doc:"Multiplies knockback, once for each stack. Default: 1."`
	MovementEffects           *MovementEffects `json:",omitzero" doc:"Movements that are locked."`
	AbilityEffects            *AbilityEffects  `json:",omitzero" doc:"Abilities that are locked."`
	// Presentation holds every other key, for clients.
	Presentation map[string]json.RawMessage `json:",omitzero,rest"` //nolint:staticcheck // the pack loader reads this option
}

// MovementEffects lists movement locks.
type MovementEffects struct {
	DisableAll      bool `json:",omitzero" doc:"Locks every movement."`
	DisableForward  bool `json:",omitzero" doc:"Locks moving forward."`
	DisableBackward bool `json:",omitzero" doc:"Locks moving backward."`
	DisableLeft     bool `json:",omitzero" doc:"Locks moving left."`
	DisableRight    bool `json:",omitzero" doc:"Locks moving right."`
	DisableSprint   bool `json:",omitzero" doc:"Locks sprinting."`
	DisableJump     bool `json:",omitzero" doc:"Locks jumping."`
	DisableCrouch   bool `json:",omitzero" doc:"Locks crouching."`
}

// AbilityEffects lists ability locks.
type AbilityEffects struct {
	Disabled []string `json:",omitzero" doc:"The abilities that are locked, such as Primary, Secondary or Ability1."`
}

// StatDefinition is a stat file.
type StatDefinition struct {
	InitialValue float64        `json:",omitzero" doc:"The value at spawn."`
	Min          float64        `json:",omitzero" doc:"The least value. Default: 0."`
	Max          *float64       `json:",omitzero" doc:"The greatest value. Default: none."`
	Shared       bool           `json:",omitzero" doc:"Other viewers see the stat."`
	ResetType    ResetType      `json:",omitzero" doc:"The value after revival. Default: InitialValue."`
	Tags         tags.Tags      `json:",omitzero" doc:"The stat's tags: category to values."`
	Regenerating []Regeneration `json:",omitzero" doc:"Changes that repeat from the spawn onward."`

	IgnoreInvulnerability bool            `json:",omitzero" doc:"Accepted, and has no effect."`
	HideFromTooltip       bool            `json:",omitzero" doc:"Accepted, and has no effect."`
	MinValueEffects       json.RawMessage `json:",omitzero" doc:"Accepted, and has no effect."`
	MaxValueEffects       json.RawMessage `json:",omitzero" doc:"Accepted, and has no effect."`
}

// Regeneration changes a stat at a fixed interval.
type Regeneration struct {
	Interval    float64     `json:",omitzero" doc:"Seconds between changes; 0 is every tick."`
	Amount      float64     `json:",omitzero" doc:"Points for Additive; a fraction of the maximum for Percentage."`
	RegenType   RegenType   `json:",omitzero" doc:"How Amount is read. Default: Additive."`
	ClampAtZero bool        `json:",omitzero" doc:"The change never takes the stat below 0."`
	Conditions  []Condition `json:",omitzero" doc:"All must hold, or the change is skipped."`
}

// CauseDefinition is a damage cause file.
type CauseDefinition struct {
	Inherits              string    `json:",omitzero" doc:"The cause whose resistances, shields and guards also cover this one."`
	BypassResistances     bool      `json:",omitzero" doc:"Hits ignore guards, resistances and shields."`
	BypassInvulnerability bool      `json:",omitzero" doc:"Hits hurt invulnerable entities."`
	Tags                  tags.Tags `json:",omitzero" doc:"The cause's tags: category to values."`

	DamageTextColor string `json:",omitzero" doc:"The colour in which clients show the damage."`
	AnimationId     string `json:",omitzero" doc:"The animation that clients play on a hit."`
	DurabilityLoss  bool   `json:",omitzero" doc:"For mods to read: hits wear equipment down."`
	StaminaLoss     bool   `json:",omitzero" doc:"For mods to read: hits cost stamina."`
}

// ModelDefinition is the part of a model file that effects read.
type ModelDefinition struct {
	MinScale *float64 `json:",omitzero" doc:"The least scale. Default: 1, or MaxScale if that is less."`
	MaxScale *float64 `json:",omitzero" doc:"The greatest scale. Default: 1, or MinScale if that is more."`
}

// Condition is a test on an entity. For a custom condition, every key but Id
// and Inverse is a parameter, including those that have a field here.
type Condition struct {
	Id         string      `json:",omitzero" doc:"A built-in condition, or one that a mod registers."`
	Inverse    bool        `json:",omitzero" doc:"The condition holds when the test fails."`
	Stat       string      `json:",omitzero" doc:"For Stat: the stat to compare."`
	Amount     *float64    `json:",omitzero" doc:"For Stat: the number to compare it to. Default: 0."`
	Comparison Comparison  `json:",omitzero" doc:"For Stat: how to compare. Default: Gte."`
	EffectId   string      `json:",omitzero" doc:"For HasEffect: the effect that must be present."`
	Delay      *float64    `json:",omitzero" doc:"For NoDamageTaken: the seconds since a hit lowered Health."`
	GameMode   string      `json:",omitzero" doc:"For Player and CheckPlayerGameMode: the game mode."`
	Tag        string      `json:",omitzero" doc:"For HasTag and OnBlock: the tag, such as fire or Element=fire."`
	Conditions []Condition `json:",omitzero" doc:"For AnyOf: one of these must hold."`
	// Params holds every other key.
	Params map[string]json.RawMessage `json:",omitzero,rest"` //nolint:staticcheck // the pack loader reads this option
}

// CustomCondition is a condition that a mod or the host supplies.
type CustomCondition struct {
	// Compile checks the parameters of one use and packs them for Judge. If it
	// is nil, the condition takes no parameters.
	Compile func(params map[string]json.RawMessage) ([]byte, error)
	// Judge sets holds[i] for entities[i] with params[i], before Inverse. It may
	// read the engine but not change it, and must not keep the slices. If it is
	// nil, the condition counts as quarantined.
	Judge func(entities []schema.Entity, params [][]byte, holds []bool) Judgement
}

// Judgement says how a batch of a custom condition went.
type Judgement uint8

const (
	// Judged means that every row has its answer.
	Judged Judgement = iota
	// Faulted means no answer: applications are refused, and instances stay as they were.
	Faulted
	// Quarantined means that the condition fails, Inverse or not.
	Quarantined
)
