package guest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/suggest"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tables"
)

// declaredTable is a table's records. Its declaredType has the name, the row's fixed fields, the renames and the discards.
type declaredTable struct {
	declaredType
	key, row schema.Shape
	// Lists go to shape, and fields to fields, which is nil after a string.
	shape  *schema.Shape
	fields *schema.Schema
}

// linkedTable is one of a module's table numbers, joined to what the host stores.
type linkedTable struct {
	*ecs.RawTable
	link *tables.Link
}

// latest lists, with the newest last, what a default, a rename or a discard can belong to.
func (d *declarations) latest() []*declaredType {
	if d.table != nil {
		return []*declaredType{&d.table.declaredType}
	}
	return d.types
}

func (d *declarations) addTable(r *abi.DeclareTable, name string) {
	t := &declaredTable{declaredType: declaredType{layout: schema.Schema{Name: name, Size: int(r.Size)}, renames: map[string]string{}}}
	t.ReadOnly, t.row.Fixed, t.shape, t.fields = r.ReadOnly, &t.layout, &t.row, &t.layout
	d.tables, d.table = append(d.tables, t), t
}

func (t *declaredTable) addKey(r *abi.DeclareKey) error {
	if t == nil || t.key.Fixed != nil {
		return errors.New("no table without a key comes before it")
	}
	t.key.Fixed = &schema.Schema{Size: int(r.Size)}
	t.shape, t.fields = &t.key, t.key.Fixed
	return nil
}

func (t *declaredTable) addList(r *abi.DeclareList, name string) error {
	if t == nil {
		return errors.New("no table comes before it")
	}
	if t.fields = nil; r.Size > 0 {
		t.fields = &schema.Schema{Size: int(r.Size)}
	}
	t.shape.Lists = append(t.shape.Lists, schema.List{Name: name, Offset: int(r.Offset), Element: t.fields})
	return nil
}

func (t *declaredTable) addField(f schema.Field) error {
	if t.fields == nil {
		return errors.New("it follows a string, which has no fields; declare fixed fields before strings and lists")
	}
	t.fields.Fields = append(t.fields.Fields, f)
	return nil
}

func (d *declarations) addTableAccess(a abi.DeclareTableAccess) error {
	return errors.Join(declared(a.Table, 1, len(d.tables), "table"),
		withLatest(d.systems, "system", func(s *declaredSystem) { s.tables = append(s.tables, a) }))
}

// tableSchemas lists every part of every table that has fields.
func (d *declarations) tableSchemas() (all []*schema.Schema) {
	for _, t := range d.tables {
		all = append(all, t.key.Fixed, t.row.Fixed)
		for _, list := range slices.Concat(t.key.Lists, t.row.Lists) {
			all = append(all, list.Element)
		}
	}
	return slices.DeleteFunc(all, func(s *schema.Schema) bool { return s == nil })
}

func (m *Mod) linkTable(t *declaredTable, own bool) (linked linkedTable, err error) {
	name := t.layout.Name
	switch {
	case t.key.Fixed == nil:
		return linked, fmt.Errorf("the table %s has no key; declare one", name)
	case t.layout.Handling != schema.Handling{} || t.folder != "":
		return linked, fmt.Errorf("%s is a table, which is always saved and never sent to clients; send them an event or a component", name)
	case own:
		return m.defineTable(t)
	}
	owner, _ := splitName(name)
	stored, err := m.foreignName(name)
	if err != nil {
		return linked, err
	}
	if linked.RawTable = m.rt.world.Table(stored); linked.RawTable == nil {
		return linked, fmt.Errorf("it uses %s as a table, and %s declares no such thing%s", name, owner, suggest.Hint(stored, m.rt.typeNames))
	}
	if linked.link, err = linked.Layout().Link(&t.key, &t.row); err != nil {
		return linked, m.misfit(owner, err)
	}
	return linked, nil
}

// defineTable adds a table that the mod owns, or the stand-in for one of an absent dependency.
func (m *Mod) defineTable(t *declaredTable) (linked linkedTable, err error) {
	_, local := splitName(t.layout.Name)
	if err := checkOwnName(local); err != nil {
		return linked, err
	}
	t.layout.Name = m.qualify(t.layout.Name)
	layout, err := tables.NewLayout(&t.key, &t.row)
	if err != nil {
		return linked, err
	}
	linked.link = layout.Own
	linked.RawTable, err = m.rt.world.DefineTable(ecs.TableSpec{
		Layout: layout, Owner: m.owner, ReadOnly: t.ReadOnly, Former: m.qualify(t.former), Renames: t.renames, Discards: t.discards,
	})
	return linked, err
}

func (s *system) linkTableAccess(declared *declaredSystem, native *ecs.System) error {
	for _, a := range declared.tables {
		t, access := s.mod.tables[a.Table-1], ecs.Read
		switch {
		case !a.Write:
		case !s.mod.mayWrite(t.Type()):
			return fmt.Errorf("writes %s, which its owner has made read-only", t.Name())
		case t.link.Unwritable != nil:
			return t.link.Unwritable
		case a.Batch:
			access = ecs.BatchWrite
		default:
			access = ecs.Write
		}
		native.Uses = append(native.Uses, access(t))
	}
	return nil
}
