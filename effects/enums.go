package effects

// In each of these types, the empty string stands for the default.

// OverlapBehavior says what a reapplication does to the time left.
type OverlapBehavior string

// The values of [OverlapBehavior].
const (
	OverlapIgnore    OverlapBehavior = "Ignore"
	OverlapExtend    OverlapBehavior = "Extend"
	OverlapOverwrite OverlapBehavior = "Overwrite"
	OverlapLongest   OverlapBehavior = "Longest"
)

// Values lists the valid values.
func (OverlapBehavior) Values() []string { return []string{"Ignore", "Extend", "Overwrite", "Longest"} }

// RemovalBehavior says what an explicit removal does.
type RemovalBehavior string

// The values of [RemovalBehavior].
const (
	RemoveComplete RemovalBehavior = "Complete"
	RemoveDuration RemovalBehavior = "Duration"
	RemoveInfinite RemovalBehavior = "Infinite"
)

// Values lists the valid values.
func (RemovalBehavior) Values() []string { return []string{"Complete", "Duration", "Infinite"} }

// StackExpiry says how many stacks expire at once.
type StackExpiry string

// The values of [StackExpiry].
const (
	ExpireAll StackExpiry = "All"
	ExpireOne StackExpiry = "One"
)

// Values lists the valid values.
func (StackExpiry) Values() []string { return []string{"All", "One"} }

// OnConditionFail says what a failed condition does to an instance.
type OnConditionFail string

// The values of [OnConditionFail].
const (
	FailRemove  OnConditionFail = "Remove"
	FailSuspend OnConditionFail = "Suspend"
)

// Values lists the valid values.
func (OnConditionFail) Values() []string { return []string{"Remove", "Suspend"} }

// ValueType says how the amounts of StatModifiers are read.
type ValueType string

// The values of [ValueType].
const (
	ValueAbsolute         ValueType = "Absolute"
	ValuePercent          ValueType = "Percent"
	ValuePercentOfCurrent ValueType = "PercentOfCurrent"
)

// Values lists the valid values.
func (ValueType) Values() []string { return []string{"Absolute", "Percent", "PercentOfCurrent"} }

// DamageType says whether damage is for each cycle or each second.
type DamageType string

// The values of [DamageType].
const (
	DamageAbsolute DamageType = "Absolute"
	DamageDps      DamageType = "Dps"
)

// Values lists the valid values.
func (DamageType) Values() []string { return []string{"Absolute", "Dps"} }

// CalculationType says how a modifier counts.
type CalculationType string

// The values of [CalculationType].
const (
	Additive       CalculationType = "Additive"
	Multiplicative CalculationType = "Multiplicative"
)

// Values lists the valid values.
func (CalculationType) Values() []string { return []string{"Additive", "Multiplicative"} }

// Target is the part of a stat that a modifier changes.
type Target string

// The values of [Target].
const (
	TargetMax   Target = "Max"
	TargetMin   Target = "Min"
	TargetValue Target = "Value"
)

// Values lists the valid values.
func (Target) Values() []string { return []string{"Max", "Min", "Value"} }

// ResistanceType says how a resistance counts.
type ResistanceType string

// The values of [ResistanceType].
const (
	ResistFlat           ResistanceType = "Flat"
	ResistPercent        ResistanceType = "Percent"
	ResistAdditive       ResistanceType = "Additive"
	ResistMultiplicative ResistanceType = "Multiplicative"
)

// Values lists the valid values.
func (ResistanceType) Values() []string {
	return []string{"Flat", "Percent", "Additive", "Multiplicative"}
}

// ResetType says what a stat is after revival.
type ResetType string

// The values of [ResetType].
const (
	ResetInitialValue ResetType = "InitialValue"
	ResetMaxValue     ResetType = "MaxValue"
)

// Values lists the valid values.
func (ResetType) Values() []string { return []string{"InitialValue", "MaxValue"} }

// RegenType says how the amount of a regeneration is read.
type RegenType string

// The values of [RegenType].
const (
	RegenAdditive   RegenType = "Additive"
	RegenPercentage RegenType = "Percentage"
)

// Values lists the valid values.
func (RegenType) Values() []string { return []string{"Additive", "Percentage"} }

// Comparison is the test of a Stat condition.
type Comparison string

// The values of [Comparison].
const (
	Gte   Comparison = "Gte"
	Gt    Comparison = "Gt"
	Lte   Comparison = "Lte"
	Lt    Comparison = "Lt"
	Equal Comparison = "Equal"
)

// Values lists the valid values.
func (Comparison) Values() []string { return []string{"Gte", "Gt", "Lte", "Lt", "Equal"} }
