package inspector

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/operator"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/suggest"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

const (
	defaultPage, maxPage = 50, 500
	// judgedAtOnce is how many entities a search looks at before it lets a tick in.
	judgedAtOnce = 8192
)

// Search asks for the entities that have all of what it gives.
type Search struct {
	Components  []string
	Tag, Effect string
	// Offset skips so many, in the order of their slots. Limit defaults to 50.
	Offset, Limit int
}

// Found is one page of Total entities.
type Found struct {
	Total    int
	Entities []Summary
}

func (in *Inspector) find(s Search) (found Found, err error) {
	if s.Offset < 0 || s.Limit < 0 || s.Limit > maxPage || len(s.Components) > ecs.MaxColumns {
		return found, fmt.Errorf("a search takes an offset of 0 or more, a limit of up to %d, and up to %d components", maxPage, ecs.MaxColumns)
	}
	entities, err := in.withComponents(s.Components)
	if err == nil && s.Tag+s.Effect != "" {
		entities, err = in.narrow(entities, s)
	}
	if err != nil {
		return found, err
	}
	slices.SortFunc(entities, func(a, b ecs.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
	found.Total, entities = len(entities), entities[min(s.Offset, len(entities)):]
	err = in.read(func(g *game.Game) error {
		v, err := newViewer(g)
		for _, e := range entities[:min(cmp.Or(s.Limit, defaultPage), len(entities))] {
			if err == nil && g.World.Alive(e) {
				found.Entities = append(found.Entities, v.summarize(e))
			}
		}
		return err
	})
	return found, err
}

// withComponents holds the tick only to copy handles, into room that it has made beforehand.
func (in *Inspector) withComponents(names []string) (entities []ecs.Entity, err error) {
	var count int
	if err := in.read(func(g *game.Game) error { count = g.World.Len(); return nil }); err != nil {
		return nil, err
	}
	entities = make([]ecs.Entity, 0, count+count/16)
	err = in.read(func(g *game.Game) error {
		var required []ecs.Typed
		for _, name := range names {
			typ, err := operator.FindType(g, ecs.RoleComponent, name)
			if err != nil {
				return err
			}
			required = append(required, typ)
		}
		for chunk := range g.World.Query(ecs.Has(required...)).Chunks {
			entities = append(entities, chunk.Entities()...)
		}
		return nil
	})
	return entities, err
}

func (in *Inspector) narrow(entities []ecs.Entity, s Search) (kept []ecs.Entity, err error) {
	kept = entities[:0]
	// Even with no entities, a name that is wrong is told of.
	for first := true; err == nil && (first || len(entities) > 0); first = false {
		piece := entities[:min(judgedAtOnce, len(entities))]
		entities = entities[len(piece):]
		err = in.read(func(g *game.Game) error {
			tag, effect, err := s.resolve(g)
			for _, e := range piece {
				if engine := g.Living.Engine; (tag == 0 || engine.HasTag(e, tag)) && (effect == 0 || engine.HasEffect(e, effect)) {
					kept = append(kept, e)
				}
			}
			return err
		})
	}
	return kept, err
}

func (s Search) resolve(g *game.Game) (tag tags.Tag, effect schema.Asset, err error) {
	if s.Effect != "" {
		effect, err = g.Assets.Resolve(pack.KindEffect, s.Effect)
	}
	if tag = g.Catalogs.Registry.Get(s.Tag); tag == 0 && s.Tag != "" {
		err = errors.Join(err, fmt.Errorf("unknown tag %q%s", s.Tag, suggest.Hint(s.Tag, slices.Values(someTags(g)))))
	}
	return tag, effect, err
}
