package operator

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

// edit is fields to lay over a component or a resource. Once it has been made, it is known to fit.
type edit struct {
	typ    *ecs.Type
	fields *jsonc.Node
}

func newEdit(g *game.Game, role ecs.Role, name, field, value string) (ed edit, err error) {
	if ed.typ, err = FindType(g, role, name); err != nil {
		return ed, err
	}
	if !Editable(ed.typ) {
		return ed, fmt.Errorf("only the host changes %s", ed.typ.Name())
	}
	if ed.fields, err = parseFields(ed.typ.Schema(), field, value); err == nil && !ed.removes() {
		err = ed.layOver(g, slices.Clone(ed.typ.Schema().Default))
	}
	return ed, err
}

func parseFields(s *schema.Schema, field, value string) (*jsonc.Node, error) {
	var problems problem.List
	node := &jsonc.Node{Kind: jsonc.String, Text: value}
	if f, known := s.Field(field); !known || !IsWord(f) {
		if node = jsonc.Parse("", []byte(value), &problems); problems.Failed() {
			return nil, fmt.Errorf("the value is not JSON: %w", messagesOf(&problems))
		}
	}
	if field == "" {
		return node, nil
	}
	for _, key := range slices.Backward(strings.Split(field, ".")) {
		node.Key = key
		node = &jsonc.Node{Kind: jsonc.Object, Children: []*jsonc.Node{node}}
	}
	return node, nil
}

// IsWord reports whether a field's value is typed as it is, and not as JSON.
func IsWord(f schema.Field) bool {
	return f.Kind == schema.KindText || f.Count == 1 && (f.Kind == schema.KindAsset || f.Kind == schema.KindEntity)
}

func (ed edit) removes() bool {
	return ed.fields.Kind == jsonc.Null && ed.typ.Spec().Role == ecs.RoleComponent
}

func (ed edit) layOver(g *game.Game, row []byte) error {
	var problems problem.List
	decoder := jsonc.Decoder{
		Problems: &problems, Unknown: jsonc.RejectUnknown, Asset: g.Assets.Resolve,
		Entity: func(name string) (ecs.Entity, error) { return FindEntity(g, name) },
	}
	if decoder.Row(ed.fields, ed.typ.Schema(), row); problems.Failed() {
		return fmt.Errorf("%s: %w", ed.typ.Name(), messagesOf(&problems))
	}
	return nil
}

func (ed edit) apply(g *game.Game, e ecs.Entity) error {
	if ed.removes() {
		return g.World.Remove(e, ed.typ)
	}
	row, has := g.World.Bytes(e, ed.typ)
	if !has {
		row = ed.typ.Schema().Default
	}
	row = slices.Clone(row)
	if err := ed.layOver(g, row); err != nil {
		return err
	}
	if e == ecs.Nobody {
		g.World.Set(ed.typ.ValueBytes(row))
		return nil
	}
	return g.World.Put(e, ed.typ.ValueBytes(row))
}

// messagesOf leaves out the places, since a value is in no file.
func messagesOf(problems *problem.List) (err error) {
	for _, p := range problems.Errors() {
		err = errors.Join(err, errors.New(p.Message))
	}
	return err
}
