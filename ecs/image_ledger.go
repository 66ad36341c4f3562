package ecs

import (
	"slices"

	"github.com/modhost/modhost/internal/stored"
	"github.com/modhost/modhost/schema"
)

// imageLayout is one of the ledger's layouts. Type and Sender are -1 for none.
type imageLayout struct {
	Type, Sender int
	Schema       *schema.Schema
	Migrations   []imageMigration `json:",omitempty"`
	Values       int
	Set          []int
}

type imageMigration struct {
	To      *schema.Schema
	Renames map[string]string `json:",omitempty"`
}

func (im *Image) captureLedger(l *ledger, numbers []int) {
	im.index.PackedHash = l.hash
	for _, x := range l.layouts {
		described := imageLayout{Type: -1, Sender: -1, Schema: withCanonicalDefault(x.schema), Values: x.values, Set: slices.Clone(x.set)}
		if x.typ != nil {
			described.Type = numbers[x.typ.id]
		}
		if x.sender != nil {
			described.Sender = int(x.sender.id)
		}
		for _, m := range x.migrations {
			described.Migrations = append(described.Migrations, imageMigration{withCanonicalDefault(m.To), m.Renames})
		}
		im.index.Layouts = append(im.index.Layouts, described)
	}
}

func (l *imageLayout) possible(x *imageIndex) bool {
	last := l.Schema
	if stored.CheckSchema(last) != nil || len(l.Set) != len(last.Fields) || l.Values < 0 || l.Sender != -1 && !inRange(x.Owners, l.Sender) {
		return false
	}
	for _, m := range l.Migrations {
		if last = m.To; stored.CheckSchema(last) != nil {
			return false
		}
	}
	if !inRange(x.Types, l.Type) {
		return l.Type == -1
	}
	t := &x.Types[l.Type]
	if t.Role == RoleResource || (t.Role == RoleEvent) != (l.Sender >= 0) {
		return false
	}
	if !saved(t.Schema) {
		return last.Size == 0
	}
	return last.Size == t.Schema.Size && slices.Equal(last.Fields, t.Schema.Fields)
}

func (r *restoration) fillLedger() {
	r.ledger = ledger{hash: r.image.index.PackedHash, current: map[layoutKey]*layout{}}
	for number, described := range r.image.index.Layouts {
		x := &layout{number: number, schema: described.Schema, values: described.Values, set: slices.Clone(described.Set)}
		if described.Type >= 0 {
			x.typ = r.types[described.Type]
		}
		if described.Sender >= 0 {
			x.sender = r.owners[described.Sender]
		}
		from := x.schema
		for _, m := range described.Migrations {
			x.migrations, from = append(x.migrations, schema.NewMigration(from, m.To, m.Renames)), m.To
		}
		if r.ledger.layouts = append(r.ledger.layouts, x); x.typ != nil && x.migrations == nil {
			r.ledger.current[x.layoutKey] = x
		}
	}
}
