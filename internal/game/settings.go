package game

import (
	"maps"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
)

// applySettings fills in mods' settings from the configuration file. A mod's id names its only settings.
func (g *Game) applySettings() {
	declared, owners := map[string]*ecs.Type{}, map[*ecs.Type]*pack.Mod{}
	for mod, started := range g.eachGuest {
		for _, typ := range started.Settings {
			declared[typ.Name()], owners[typ] = typ, mod
			g.World.Set(typ.ValueBytes(typ.Schema().Default)) // a reload may have taken them out of the file
			if len(started.Settings) == 1 {
				declared[mod.ID] = typ
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.Config.Settings)) {
		fields, typ := g.Config.Settings[name], declared[name]
		if typ == nil {
			if mod := g.mod(name); mod == nil || !mod.Broken {
				g.problems.Warnf(fields.Place, "no loaded mod has settings named %q%s", name, g.problems.Hint(name, maps.Keys(declared)))
			}
			continue
		}
		decoder := g.Assets.Decoder(owners[typ])
		decoder.Unknown = jsonc.RejectUnknown
		if value, ok := Decode(decoder, typ, fields); ok {
			g.World.Set(value)
		}
	}
}
