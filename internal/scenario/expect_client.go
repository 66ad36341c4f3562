package scenario

import (
	"cmp"
	"fmt"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
)

// seenBy is part of each expectation about what a client has.
type seenBy struct {
	By string `doc:"The player."`
	always
}

func (x *seenBy) whose() string { return x.By }

type expectSeen struct {
	ExpectSeen string `doc:"Checks that a player's client has this entity."`
	seenBy
	Components map[string]*jsonc.Node `doc:"Component to some of its fields as the client has them, or null if it must not have it."`
}

func (x *expectSeen) do(s *stage) {
	e, c := s.entity(x.ExpectSeen, "ExpectSeen"), s.clientOf(x.By, "By")
	if c == nil {
		return
	}
	seen := c.entity(e)
	if seen == nil {
		s.fail(s.at(), fmt.Sprintf("expected %s to see %s, but their client does not have it", x.By, x.ExpectSeen))
		return
	}
	s.checkComponents(x.ExpectSeen+" as "+x.By+" sees it", x.Components, func(typ *ecs.Type) ([]byte, bool) {
		value, has := seen.Value(typ.Name())
		if !has {
			return nil, false
		}
		return c.row(typ, value), true
	})
}

type expectUnseen struct {
	ExpectUnseen string `doc:"Checks that a player's client does not have this entity."`
	seenBy
}

func (x *expectUnseen) do(s *stage) {
	if e, c := s.entity(x.ExpectUnseen, "ExpectUnseen"), s.clientOf(x.By, "By"); c != nil && c.entity(e) != nil {
		s.fail(s.at(), fmt.Sprintf("expected %s not to see %s, but their client has it", x.By, x.ExpectUnseen))
	}
}

type expectSeenBlock struct {
	ExpectSeenBlock string  `doc:"Checks that a player's client has this block, or Air."`
	At              []int32 `doc:"The place, as [x, y, z]."`
	seenBy
}

func (x *expectSeenBlock) do(s *stage) {
	want, at := s.substance(pack.KindBlock, x.ExpectSeenBlock, air, "ExpectSeenBlock"), s.place(x.At, "At")
	c := s.clientOf(x.By, "By")
	if c == nil {
		return
	}
	got, has := c.Terrain.Block(at)
	shown := cmp.Or(s.Terrain.Name(got.Type), air)
	if !has {
		shown = "no terrain there; it is out of their view, or needs more ticks to arrive"
	}
	if !has || got.Type != want {
		s.fail(s.at(), fmt.Sprintf("the block at [%d, %d, %d] as %s sees it: expected %s, got %s", at.X, at.Y, at.Z, x.By, x.ExpectSeenBlock, shown))
	}
}

type expectTold struct {
	ExpectTold string                 `doc:"Checks that a player's client got this event."`
	To         string                 `doc:"The player."`
	About      jsonc.Optional[string] `doc:"The entity that it was about, or null for the world. Default: any."`
	Fields     *jsonc.Node            `doc:"Some of its fields, as the client got them."`
	counted
}

func (x *expectTold) whose() string { return x.To }

func (x *expectTold) do(s *stage) {
	about, typ := s.entity(x.About.Value, "About"), s.typ(ecs.RoleEvent, x.ExpectTold, "ExpectTold")
	c := s.clientOf(x.To, "To")
	if c == nil {
		return
	}
	s.checkFields(typ, x.Fields)
	told := c.told[typ.Name()]
	x.check(s, x.ExpectTold+" events that match, told to "+x.To, len(told),
		func(i int) bool {
			return (!x.About.Given || told[i].to == about) && s.differences(typ, told[i].row, x.Fields) == nil
		},
		func(i int) string {
			return show(map[string]any{"About": s.nameOf(told[i].to), "Fields": s.values(typ, told[i].row)})
		})
}
