package state

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/schema"
)

// readLiving sees what the effects engine holds, under types such as "Stats" and "Effects".
func (r *Recorder) readLiving() {
	engine, stats := r.game.Living.Engine, r.game.Assets.Kind(pack.KindStat).IDs()
	for e := range engine.Entities() {
		see := func(name string, value any) {
			r.see(&r.living, Key{Entity: e, Type: name}, fmt.Append(nil, value), func() fields { return r.structFields(value) })
		}
		for _, id := range stats {
			if stat, err := engine.Stat(e, schema.AssetOf(id)); err == nil {
				see("Stats."+id, stat)
			}
		}
		for _, instance := range engine.AppendInstances(nil, e) {
			see("Effects."+r.name(instance.Effect), instance)
		}
		for _, modifier := range engine.AppendModifiers(nil, e) {
			see("Modifiers."+r.name(modifier.Key), modifier)
		}
		if own, _ := engine.Tags(e); own != nil {
			for tag := range own.All() {
				see("Tags."+r.game.Catalogs.Registry.Name(tag), struct{}{})
			}
		}
		see("Model", engine.Model(e))
		if death, dead := engine.Death(e); dead {
			see("Death", death)
		}
	}
}

func (r *Recorder) structFields(value any) fields {
	f := fields{"": "present"}
	for field, v := range reflect.ValueOf(value).Fields() {
		if field.Tag.Get("json") == "-" { // no part of the state
			continue
		}
		text := fmt.Sprint(v)
		if v.Type() == reflect.TypeFor[schema.Asset]() {
			text = r.name(schema.Asset(v.Uint()))
		}
		f[field.Name] = cmp.Or(text, `""`)
	}
	return f
}

func (r *Recorder) name(asset schema.Asset) string {
	return cmp.Or(r.game.Name(asset), fmt.Sprint(uint64(asset)))
}
