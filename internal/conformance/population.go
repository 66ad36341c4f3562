package conformance

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/conformance/declared"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/players"
)

// Each system gets up to groupSize entities, fewer if that would make more than about mostEntities.
const (
	groupSize    = 10
	mostEntities = 400
)

// population is the made-up entities of one default run.
type population struct {
	*game.Game
	*cast
	style  style
	random *rand.Rand

	members  []*member
	bySystem [][]*member
	fallen   []ecs.Entity
	players  []abi.PlayerID
}

// member is an entity, and what to make its successor from.
type member struct {
	entity ecs.Entity
	recipe recipe
	// who is for a player.
	who players.Identity
}

// recipe says which components an entity must have, and which it must lack.
type recipe map[*ecs.Type]bool

func (p *population) populate() {
	size := min(max(mostEntities/max(len(p.Systems), 1), 2), groupSize)
	for _, system := range p.Systems {
		var group []*member
		for range size {
			group = append(group, p.enrol(p.recipeFor(system)))
		}
		p.bySystem = append(p.bySystem, group)
	}
	// Look-ups find entities by filters that no query need have.
	for filter := 1; filter < min(len(p.Filters), mostEntities); filter++ {
		r := recipe{}
		p.satisfy(uint32(filter), true, r)
		p.enrol(r)
	}
	for _, m := range p.members {
		p.furnish(m)
	}
	prefabs := slices.DeleteFunc(slices.Clone(p.Assets.Kind(pack.KindPrefab).All()), func(a *pack.Asset) bool { return a.Mod.ID != p.mod.ID })
	for _, prefab := range prefabs[:min(len(prefabs), mostEntities)] {
		p.World.SpawnBundle(p.Prefab(prefab.ID), ecs.ReasonSpawn)
	}
}

func (p *population) recipeFor(system declared.System) recipe {
	r := recipe{}
	if system.Trigger == abi.TriggerObserve {
		r[p.typ(system.Subject)] = true
	}
	if p.comesFromPlayers(p.typ(system.Subject)) {
		r[p.World.Type("Account")] = true
	}
	p.satisfy(system.Filter, true, r)
	for _, a := range system.Access {
		typ := p.typ(a.Type)
		switch _, decided := r[typ]; {
		case a.Use == abi.UseResource:
		case a.Use == abi.UseChanged || a.Use == abi.UseColumn && !a.Optional:
			r[typ] = true
		case !decided && typ != nil && !isHosts(typ):
			r[typ] = a.Use == abi.UseLookup || p.random.IntN(2) == 0
		}
	}
	return r
}

// satisfy adds to r one way for the filter to come out as wanted.
func (p *population) satisfy(filter uint32, want bool, r recipe) {
	switch f := p.Filters[filter]; {
	case filter == 0:
	case f.Op == abi.FilterOpHas:
		r[p.typ(f.A)] = want
	case f.Op == abi.FilterOpNot:
		p.satisfy(f.A, !want, r)
	case (f.Op == abi.FilterOpAnd) == want:
		p.satisfy(f.A, want, r)
		p.satisfy(f.B, want, r)
	default:
		p.satisfy(pick(p.random, []uint32{f.A, f.B}), want, r)
	}
}

// enrol spawns an entity without components, so that all have handles before any field needs one.
func (p *population) enrol(r recipe) *member {
	delete(r, nil)
	// Most mods take it for granted that an entity is somewhere, and has stats.
	for _, name := range []string{"Position", "Living"} {
		if _, decided := r[p.World.Type(name)]; !decided {
			r[p.World.Type(name)] = true
		}
	}
	m := &member{recipe: r}
	p.embody(m)
	p.members = append(p.members, m)
	return m
}

// furnish ignores errors, since the entity is new.
func (p *population) furnish(m *member) {
	for _, typ := range slices.SortedFunc(maps.Keys(m.recipe), func(a, b *ecs.Type) int { return strings.Compare(a.Name(), b.Name()) }) {
		if m.recipe[typ] && !isHosts(typ) && (m.who.ID == "" || !p.World.Has(m.entity, typ)) {
			_ = p.World.Put(m.entity, p.value(typ))
		}
	}
	if m.recipe[p.Living.Dead.Type()] {
		_ = p.Living.Engine.SetStat(m.entity, effects.Health, 0)
	}
}

func (p *population) replace(m *member) {
	_ = p.World.Despawn(m.entity) // the mod may have done so already
	p.embody(m)
	p.furnish(m)
}

// typ returns the world's type for one of the module's numbers. It is nil for 0,
// for parameters, and for the types of an absent dependency.
func (p *population) typ(number uint32) *ecs.Type {
	name, isHost := strings.CutPrefix(p.Types[number].Schema.Name, abi.HostPrefix)
	switch {
	case number == 0 || p.Types[number].Role == abi.RoleParameters:
		return nil
	case !isHost && !strings.Contains(name, "/"):
		name = p.mod.ID + "/" + name
	}
	return p.World.Type(name)
}
