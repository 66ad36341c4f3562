package abi

import (
	"reflect"
	"slices"
)

// Kind is the number in a record's [Header]. Numbers are never reused.
type Kind uint32

// The kinds of record that the core of the host and of each SDK handle by hand.
const (
	KindDeclareType        Kind = 1
	KindDeclareField       Kind = 2
	KindDeclareDefault     Kind = 3
	KindDeclareFolder      Kind = 4
	KindDeclareAsset       Kind = 5
	KindDeclareFilter      Kind = 6
	KindDeclareBundle      Kind = 7
	KindDeclareBundleValue Kind = 8
	KindDeclareSystem      Kind = 9
	KindDeclareAccess      Kind = 10
	KindDeclareGroup       Kind = 11
	KindDeclareOrder       Kind = 12
	KindDeclareRename      Kind = 13
	KindDeclareHandling    Kind = 14
	KindDeclareWire        Kind = 15
	KindDeclareDiscard     Kind = 16
	KindDeclareResidence   Kind = 17

	KindSpawn       Kind = 32
	KindClone       Kind = 33
	KindSpawnPrefab Kind = 34
	KindDespawn     Kind = 35
	KindAdd         Kind = 36
	KindPut         Kind = 37
	KindRemove      Kind = 38
	KindSend        Kind = 39
	KindTell        Kind = 40
	KindShow        Kind = 41

	KindBatchEntities Kind = 128
	KindGet           Kind = 129
	KindMatches       Kind = 130
	KindCount         Kind = 131
	KindSelect        Kind = 132
	KindWithin        Kind = 133
	KindInBox         Kind = 134
	KindNearest       Kind = 135
	KindReadAsset     Kind = 136

	// KindLimit is above every kind.
	KindLimit Kind = 256
)

// Class says where a record may be used.
type Class uint8

// The classes of record.
const (
	Declaration Class = iota
	Command
	Lookup
)

// Record describes one kind of record.
type Record struct {
	Kind  Kind
	Class Class
	Body  reflect.Type
	// Core records speak of type, filter or bundle numbers, tails or provisional
	// handles, so an SDK wraps them by hand. The others are ready for modders as generated.
	Core bool
	// Key is what a look-up is asked about, or nil if it is asked once, with no keys.
	Key reflect.Type
	// Row is what a look-up answers with: nil for just yes or no, or [Typed].
	Row reflect.Type
	// Many says that a key has any number of rows. Otherwise it has exactly one
	// place among the rows, which is zeros if its count is 0.
	Many bool
}

// Typed stands for a value of the type that a look-up's request names.
type Typed struct{}

type none struct{}

// Records lists every kind of record.
func Records() []Record {
	records := slices.Concat(worldRecords(), terrainRecords(), playerRecords(), chatRecords(), travelRecords(), tableRecords())
	slices.SortFunc(records, func(a, b Record) int { return int(a.Kind) - int(b.Kind) })
	return records
}

func worldRecords() []Record {
	return []Record{
		declaration[DeclareType](KindDeclareType),
		declaration[DeclareField](KindDeclareField),
		declaration[DeclareDefault](KindDeclareDefault),
		declaration[DeclareFolder](KindDeclareFolder),
		declaration[DeclareAsset](KindDeclareAsset),
		declaration[DeclareFilter](KindDeclareFilter),
		declaration[DeclareBundle](KindDeclareBundle),
		declaration[DeclareBundleValue](KindDeclareBundleValue),
		declaration[DeclareSystem](KindDeclareSystem),
		declaration[DeclareAccess](KindDeclareAccess),
		declaration[DeclareGroup](KindDeclareGroup),
		declaration[DeclareOrder](KindDeclareOrder),
		declaration[DeclareRename](KindDeclareRename),
		declaration[DeclareHandling](KindDeclareHandling),
		declaration[DeclareWire](KindDeclareWire),
		declaration[DeclareDiscard](KindDeclareDiscard),
		declaration[DeclareResidence](KindDeclareResidence),

		core(command[Spawn](KindSpawn)),
		core(command[Clone](KindClone)),
		core(command[SpawnPrefab](KindSpawnPrefab)),
		core(command[Despawn](KindDespawn)),
		core(command[Add](KindAdd)),
		core(command[Put](KindPut)),
		core(command[Remove](KindRemove)),
		core(command[Send](KindSend)),

		command[ApplyEffect](48),
		command[RemoveEffect](49),
		command[ClearEffects](50),
		command[Damage](51),
		command[ChangeStat](52),
		command[SetStat](53),
		command[SetModifier](54),
		command[ClearModifier](55),
		command[AdjustEffect](56),
		command[Revive](57),
		command[AddTag](58),
		command[RemoveTag](59),
		command[SetModel](60),

		core(many[BatchEntities, none, Entity](KindBatchEntities)),
		core(one[Get, Entity, Typed](KindGet)),
		core(one[Matches, Entity, none](KindMatches)),
		core(one[Count, none, uint32](KindCount)),
		core(many[Select, none, Entity](KindSelect)),
		core(many[Within, Position, Found](KindWithin)),
		core(many[InBox, Bounds, Found](KindInBox)),
		core(many[Nearest, Position, Found](KindNearest)),
		core(one[ReadAsset, Asset, Typed](KindReadAsset)),

		one[WhyGone, Entity, Removal](144),
		one[ReadStat, Entity, StatValue](145),
		one[HasTag, Entity, none](146),
		many[AssetsWithTag, none, Asset](147),
		many[AssetName, Asset, uint8](148),
		many[ExplainStat, Entity, uint8](149),
		one[ReadEffect, Entity, EffectState](150),
		many[ListEffects, Entity, EffectState](151),
		one[ReadMovement, Entity, Movement](152),
		one[AbilityLocked, Entity, none](153),
		one[ReadModel, Entity, Appearance](154),
		one[MatchesPattern, Entity, none](155),
		many[AssetsMatching, none, Asset](156),
		one[AssetHasTag, Asset, none](157),
		one[InGroup, Asset, none](158),
	}
}

// Builtin describes a type that the host owns. Its name is [HostPrefix] and the Go type's name.
type Builtin struct {
	Type        reflect.Type
	Role        Role
	ReadOnly    bool
	Cancellable bool
	Audience    Audience
}

// Builtins lists the components and events that every SDK knows.
func Builtins() []Builtin {
	return slices.Concat(worldBuiltins(), presentationBuiltins(), terrainBuiltins(), playerBuiltins(), chatBuiltins(), unloadingBuiltins(), travelBuiltins())
}

func worldBuiltins() []Builtin {
	return []Builtin{
		shown[Position](),
		plain[Velocity](),
		plain[NonTicking](),
		plain[Living](),
		readOnly(shown[Dead]()),
		owned[Player](),
		owned[Activity](),
		{Type: reflect.TypeFor[Hit](), Role: RoleEvent, ReadOnly: true, Cancellable: true},
		notice[Damaged](),
		{Type: reflect.TypeFor[Died](), Role: RoleEvent, ReadOnly: true, Audience: AudienceViewers},
		notice[Revived](),
		notice[EffectApplied](),
		notice[EffectRefused](),
		notice[EffectCycled](),
		notice[EffectRemoved](),
	}
}

func plain[T any]() Builtin { return Builtin{Type: reflect.TypeFor[T]()} }

func shown[T any]() Builtin { return Builtin{Type: reflect.TypeFor[T](), Audience: AudienceViewers} }

func owned[T any]() Builtin { return Builtin{Type: reflect.TypeFor[T](), Audience: AudienceOwner} }

func readOnly(b Builtin) Builtin {
	b.ReadOnly = true
	return b
}

func notice[T any]() Builtin {
	return Builtin{Type: reflect.TypeFor[T](), Role: RoleEvent, ReadOnly: true}
}

func declaration[Body any](kind Kind) Record {
	return Record{Kind: kind, Class: Declaration, Body: reflect.TypeFor[Body](), Core: true}
}

func command[Body any](kind Kind) Record {
	return Record{Kind: kind, Class: Command, Body: reflect.TypeFor[Body]()}
}

func one[Body, Key, Row any](kind Kind) Record {
	return Record{Kind: kind, Class: Lookup, Body: reflect.TypeFor[Body](), Key: typeOrNil[Key](), Row: typeOrNil[Row]()}
}

func many[Body, Key, Row any](kind Kind) Record {
	r := one[Body, Key, Row](kind)
	r.Many = true
	return r
}

func core(r Record) Record {
	r.Core = true
	return r
}

func typeOrNil[T any]() reflect.Type {
	if t := reflect.TypeFor[T](); t != reflect.TypeFor[none]() {
		return t
	}
	return nil
}
