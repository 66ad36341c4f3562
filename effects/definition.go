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
	Duration        float64         `doc:"How long the effect lasts, in seconds."`
	Infinite        bool            `doc:"The effect lasts until it is removed."`
	OverlapBehavior OverlapBehavior `doc:"What a second application does to the time left. Default: Ignore, or Overwrite if MaxStacks is above 1."`
	RemovalBehavior RemovalBehavior `doc:"What an explicit removal does. Default: Complete."`
	MaxStacks       *int            `doc:"The most stacks that an instance can have. Default: 1."`
	StackExpiry     StackExpiry     `doc:"Whether expiry takes all stacks or one. Default: All."`

	ApplyConditions []Condition     `doc:"All must hold for the effect to be applied, and to stay."`
	OnConditionFail OnConditionFail `doc:"What a failed condition does to the instance. Default: Remove."`

	DamageCalculatorCooldown float64                   `doc:"Seconds between cycles. With 0 there is one cycle, on the first tick."`
	DamageCalculator         *DamageCalculator         `doc:"The hits that each cycle deals."`
	StatModifiers            map[string]float64        `doc:"Stat to the amount that each cycle adds to it, for good."`
	ValueType                ValueType                 `doc:"How the amounts of StatModifiers are read. Default: Absolute."`
	RawStatModifiers         map[string][]StatModifier `doc:"Stat to modifiers that last as long as the instance."`

	DamageResistance map[string][]Resistance `doc:"Damage cause to the resistances against it and its descendants."`
	Invulnerable     bool                    `doc:"The entity takes no damage while the instance is active."`
	Absorb           *Absorb                 `doc:"A shield that soaks up damage until it is spent."`
	Deflect          *Deflect                `doc:"A guard that voids a number of direct hits."`

	Tags        tags.Tags `doc:"The effect's own tags, which Immunity and Dispels match: category to values."`
	GrantedTags tags.Tags `doc:"Tags that the entity has while the instance is active: category to values."`
	Immunity    []string  `doc:"While this is active, other effects with any of these tags are refused."`
	Dispels     []string  `doc:"Applying this removes other effects with any of these tags."`

	ModelChange        string              `doc:"The model that the entity shows while the instance is active."`
	ApplicationEffects *ApplicationEffects `doc:"Speed, knockback, locks and the look of the active effect."`
	DeathMessageKey    string              `doc:"Translation key of the message shown when this effect kills."`
	Locale             string              `doc:"Ends the key of the death reason. Default: the id in lower case."`

	Name                     string          `doc:"Translation key of the effect's name."`
	Debuff                   bool            `doc:"Clients show the effect as harmful."`
	StatusEffectIcon         string          `doc:"The icon that clients show."`
	DamageEffects            json.RawMessage `doc:"What clients play on each hit."`
	StatModifierEffects      json.RawMessage `doc:"What clients play on each change of stats."`
	ModelOverride            json.RawMessage `doc:"Changes to the model, passed to clients as written."`
	WorldRemovalSoundEventId string          `doc:"The sound that everyone near hears when the effect ends."`
	LocalRemovalSoundEventId string          `doc:"The sound that the affected player hears when the effect ends."`
}

// DamageCalculator describes the hits of one cycle.
type DamageCalculator struct {
	BaseDamage                map[string]float64 `doc:"Damage cause to the amount of one hit."`
	Type                      DamageType         `doc:"With Dps, amounts are per second of cooldown. Default: Absolute."`
	SequentialModifierStep    float64            `doc:"The fraction of damage lost with each cycle since the latest application."`
	SequentialModifierMinimum float64            `doc:"The fraction below which SequentialModifierStep does not take the damage."`
	RandomPercentageModifier  float64            `doc:"Each hit varies by up to this fraction either way: 0.1 is 10%."`
	Class                     string             `doc:"Accepted, and has no effect."`
}

// StatModifier changes how a stat reads while an instance is active.
type StatModifier struct {
	Amount          float64         `doc:"What is added, or the factor to multiply by."`
	CalculationType CalculationType `doc:"Whether Amount is added or multiplies. Default: Additive."`
	Target          Target          `doc:"What is modified. Default: Max."`
	PerCycle        bool            `doc:"An Additive amount builds up with every cycle."`
}

// Resistance lowers, or raises, the damage of one cause.
type Resistance struct {
	Amount          float64        `doc:"Points for Flat; a fraction for Percent, where 1 is immunity and -0.5 is half as much again."`
	CalculationType ResistanceType `doc:"Flat (or Additive), or Percent (or Multiplicative). Default: Flat."`
}

// Absorb is a shield.
type Absorb struct {
	Amount float64  `doc:"The damage that one stack soaks up."`
	Causes []string `doc:"The causes covered, with their descendants. Empty covers all."`
}

// Deflect is a guard.
type Deflect struct {
	Charges int      `doc:"The number of direct hits that one stack voids."`
	Causes  []string `doc:"The causes covered, with their descendants. Empty covers all."`
}

// ApplicationEffects is what an active instance does to movement and looks.
type ApplicationEffects struct {
	HorizontalSpeedMultiplier *float64         `doc:"Multiplies speed, once for each stack. Default: 1."`
	KnockbackMultiplier       *float64         `doc:"Multiplies knockback, once for each stack. Default: 1."`
	MovementEffects           *MovementEffects `doc:"Movements that are locked."`
	AbilityEffects            *AbilityEffects  `doc:"Abilities that are locked."`
	// Presentation holds every other key, for clients.
	Presentation map[string]json.RawMessage `json:",rest"` //nolint:staticcheck // the pack loader reads this option
}

// MovementEffects lists movement locks.
type MovementEffects struct {
	DisableAll      bool `doc:"Locks every movement."`
	DisableForward  bool `doc:"Locks moving forward."`
	DisableBackward bool `doc:"Locks moving backward."`
	DisableLeft     bool `doc:"Locks moving left."`
	DisableRight    bool `doc:"Locks moving right."`
	DisableSprint   bool `doc:"Locks sprinting."`
	DisableJump     bool `doc:"Locks jumping."`
	DisableCrouch   bool `doc:"Locks crouching."`
}

// AbilityEffects lists ability locks.
type AbilityEffects struct {
	Disabled []string `doc:"The abilities that are locked, such as Primary, Secondary or Ability1."`
}

// StatDefinition is a stat file.
type StatDefinition struct {
	InitialValue float64        `doc:"The value at spawn."`
	Min          float64        `doc:"The least value. Default: 0."`
	Max          *float64       `doc:"The greatest value. Default: none."`
	Shared       bool           `doc:"Other viewers see the stat."`
	ResetType    ResetType      `doc:"The value after revival. Default: InitialValue."`
	Tags         tags.Tags      `doc:"The stat's tags: category to values."`
	Regenerating []Regeneration `doc:"Changes that repeat from the spawn onward."`

	IgnoreInvulnerability bool            `doc:"Accepted, and has no effect."`
	HideFromTooltip       bool            `doc:"Accepted, and has no effect."`
	MinValueEffects       json.RawMessage `doc:"Accepted, and has no effect."`
	MaxValueEffects       json.RawMessage `doc:"Accepted, and has no effect."`
}

// Regeneration changes a stat at a fixed interval.
type Regeneration struct {
	Interval    float64     `doc:"Seconds between changes; 0 is every tick."`
	Amount      float64     `doc:"Points for Additive; a fraction of the maximum for Percentage."`
	RegenType   RegenType   `doc:"How Amount is read. Default: Additive."`
	ClampAtZero bool        `doc:"The change never takes the stat below 0."`
	Conditions  []Condition `doc:"All must hold, or the change is skipped."`
}

// CauseDefinition is a damage cause file.
type CauseDefinition struct {
	Inherits              string    `doc:"The cause whose resistances, shields and guards also cover this one."`
	BypassResistances     bool      `doc:"Hits ignore guards, resistances and shields."`
	BypassInvulnerability bool      `doc:"Hits hurt invulnerable entities."`
	Tags                  tags.Tags `doc:"The cause's tags: category to values."`

	DamageTextColor string `doc:"The colour in which clients show the damage."`
	AnimationId     string `doc:"The animation that clients play on a hit."`
	DurabilityLoss  bool   `doc:"For mods to read: hits wear equipment down."`
	StaminaLoss     bool   `doc:"For mods to read: hits cost stamina."`
}

// ModelDefinition is the part of a model file that effects read.
type ModelDefinition struct {
	MinScale *float64 `doc:"The least scale. Default: 1, or MaxScale if that is less."`
	MaxScale *float64 `doc:"The greatest scale. Default: 1, or MinScale if that is more."`
}

// Condition is a test on an entity. For a custom condition, every key but Id
// and Inverse is a parameter, including those that have a field here.
type Condition struct {
	Id         string      `doc:"A built-in condition, or one that a mod registers."`
	Inverse    bool        `doc:"The condition holds when the test fails."`
	Stat       string      `doc:"For Stat: the stat to compare."`
	Amount     *float64    `doc:"For Stat: the number to compare it to. Default: 0."`
	Comparison Comparison  `doc:"For Stat: how to compare. Default: Gte."`
	EffectId   string      `doc:"For HasEffect: the effect that must be present."`
	Delay      *float64    `doc:"For NoDamageTaken: the seconds since a hit lowered Health."`
	GameMode   string      `doc:"For Player and CheckPlayerGameMode: the game mode."`
	Tag        string      `doc:"For HasTag and OnBlock: the tag, such as fire or Element=fire."`
	Conditions []Condition `doc:"For AnyOf: one of these must hold."`
	// Params holds every other key.
	Params map[string]json.RawMessage `json:",rest"` //nolint:staticcheck // the pack loader reads this option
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
