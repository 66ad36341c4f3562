package inspector

import (
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/operator"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

// Summary is an entity in a list.
type Summary struct {
	Entity string
	// Name is that of its player or on its nameplate, and Model what it looks like now.
	Name, Model  string `json:",omitempty"`
	Player, Dead bool   `json:",omitempty"`
	// Position is nil if it has none that is a number.
	Position *schema.Vec3 `json:",omitempty"`
	// Has lists its components, and Under its effects.
	Has, Under []string
}

// Entity is all that is known of one, or for [operator.World], the resources.
type Entity struct {
	Summary
	Components []Component
	Living     bool
	Stats      []Stat
	Effects    []Effect
	Tags       []string
}

// Component has no fields if it is a marker, or a Go type that holds pointers.
type Component struct {
	Name     string
	Editable bool
	Fields   []Field
}

// Field has a dotted name. Its Value is as [operator.Setting] takes it, so that a 64-bit number stays exact.
type Field struct{ Name, Type, Value string }

// Stat has no Max if it is unbounded. Why tells of the effects, modifiers and mods behind its value.
type Stat struct {
	ID    string `json:"Id"`
	Value float64
	Max   *float64
	Why   string
}

// Effect is an instance. It has no SecondsLeft if it is infinite.
type Effect struct {
	ID                 string `json:"Id"`
	Caster             string `json:",omitempty"`
	Stacks             int
	Magnitude, Charges float64
	SecondsLeft        *float64
	Suspended          bool
}

// viewer describes entities, within one read.
type viewer struct {
	*game.Game
	position  ecs.Component[abi.Position]
	account   ecs.Component[abi.Account]
	nameplate ecs.Component[abi.Nameplate]
	model     ecs.Component[abi.Model]
}

func newViewer(g *game.Game) (*viewer, error) {
	v := &viewer{Game: g}
	return v, errors.Join(v.position.Bind(g.World), v.account.Bind(g.World), v.nameplate.Bind(g.World), v.model.Bind(g.World))
}

// looks gives the names by which people would know the entity in a row.
func (v *viewer) looks(row ecs.Chunk) (name, model string) {
	if account := v.account.Read(row); account != nil {
		name = account[0].Name.String()
	} else if plate := v.nameplate.Read(row); plate != nil {
		name = plate[0].Text.String()
	}
	worn := v.Living.Engine.Model(row.Entities()[0])
	if own := v.model.Read(row); worn.Effect == 0 && own != nil {
		worn.Asset = schema.Asset(own[0].Model)
	}
	return name, v.Name(worn.Asset)
}

func finite(values ...float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) })
}

func (v *viewer) summarize(e ecs.Entity) Summary {
	row, _ := v.World.Row(e)
	s := Summary{Entity: e.String(), Player: row.Has(v.account), Dead: row.Has(v.Living.Dead)}
	s.Name, s.Model = v.looks(row)
	if p := v.position.Read(row); p != nil && finite(p[0].X, p[0].Y, p[0].Z) {
		s.Position = new(schema.Vec3(p[0]))
	}
	for _, typ := range row.Types() {
		s.Has = append(s.Has, typ.Name())
	}
	for _, instance := range v.Living.Engine.AppendInstances(nil, e) {
		s.Under = append(s.Under, v.Name(instance.Effect))
	}
	return s
}

func (in *Inspector) show(r operator.Target) (shown Entity, err error) {
	var values []value
	names := map[schema.Asset]string{}
	err = in.read(func(g *game.Game) error {
		e, types := ecs.Nobody, slices.DeleteFunc(slices.Collect(g.World.Types()), func(t *ecs.Type) bool { return t.Spec().Role != ecs.RoleResource })
		if shown.Entity = operator.World; r.Entity != operator.World {
			v, err := newViewer(g)
			if err == nil {
				e, err = operator.FindEntity(g, r.Entity)
			}
			if err != nil {
				return err
			}
			row, _ := g.World.Row(e)
			shown.Summary, types = v.summarize(e), row.Types()
			v.describeLife(e, &shown)
		}
		for _, typ := range types {
			values = append(values, copyValue(g, e, typ, names))
		}
		return nil
	})
	for _, v := range values {
		shown.Components = append(shown.Components, v.describe(names))
	}
	return shown, err
}

func (v *viewer) describeLife(e ecs.Entity, shown *Entity) {
	engine := v.Living.Engine
	if shown.Living = engine.Has(e); !shown.Living {
		return
	}
	for id, value := range engine.Stats(e, false) {
		stat := Stat{ID: v.Name(id), Value: value.Value}
		if stat.Why, _ = v.Living.ExplainStat(e, id); !math.IsInf(value.Max, 0) { // the entity has the stat
			stat.Max = &value.Max
		}
		shown.Stats = append(shown.Stats, stat)
	}
	for _, instance := range engine.AppendInstances(nil, e) {
		shown.Effects = append(shown.Effects, v.describeEffect(instance))
	}
	var all tags.Set
	own, granted := engine.Tags(e)
	all.AddAll(own)
	all.AddAll(granted)
	for tag := range all.All() {
		shown.Tags = append(shown.Tags, v.Catalogs.Registry.Name(tag))
	}
}

func (v *viewer) describeEffect(in effects.Instance) Effect {
	effect := Effect{ID: v.Name(in.Effect), Stacks: in.Stacks, Magnitude: in.Magnitude, Charges: in.Charges, Suspended: in.Suspended}
	if in.Caster != ecs.Nobody {
		effect.Caster = in.Caster.String()
	}
	if !in.Infinite {
		effect.SecondsLeft = new(float64(in.TicksLeft) / float64(v.World.TickRate()))
	}
	return effect
}

// value is a copy of a component, to be spelled out off the tick.
type value struct {
	Component
	layout *schema.Schema
	row    []byte
}

// copyValue also notes the names of the assets that the value refers to.
func copyValue(g *game.Game, e ecs.Entity, typ *ecs.Type, names map[schema.Asset]string) value {
	v := value{Component: Component{Name: typ.Name(), Editable: operator.Editable(typ)}, layout: typ.Schema()}
	if v.layout == nil {
		return v
	}
	row, _ := g.World.Bytes(e, typ)
	v.row = slices.Clone(row)
	for _, f := range v.layout.Fields {
		for rest := f.In(row); f.Kind == schema.KindAsset && len(rest) > 0; rest = rest[f.Kind.Size():] {
			var asset schema.Asset
			copy(schema.Bytes(&asset), rest)
			names[asset] = g.Name(asset)
		}
	}
	return v
}

func (v value) describe(names map[schema.Asset]string) Component {
	if v.layout == nil {
		return v.Component
	}
	spelling := jsonc.Names{Asset: func(_ string, asset schema.Asset) string { return names[asset] }}
	for _, f := range v.layout.Fields {
		alone := f
		alone.Name = schema.ValueField
		value := jsonc.RowValues(&schema.Schema{Fields: []schema.Field{alone}}, v.row, spelling)[alone.Name]
		text, isText := value.(string)
		if !isText && !operator.IsWord(f) {
			encoded, _ := json.Marshal(value) // RowValues gives only what JSON can hold
			text = string(encoded)
		}
		v.Fields = append(v.Fields, Field{f.Name, f.TypeName(), text})
	}
	return v.Component
}
