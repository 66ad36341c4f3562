package declared

import (
	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

// Table is a declared table. Its Type has the name, the row's fixed fields and the options.
type Table struct {
	Type
	Key, Row schema.Shape
}

// latestType returns what a default, a rename or a discard belongs to.
func (r *reader) latestType() *Type {
	if r.table != nil {
		return &r.table.Type
	}
	return &r.Types[len(r.Types)-1]
}

func (r *reader) addTablePart(kind abi.Kind, content []byte) {
	switch kind {
	case abi.KindDeclareTable:
		body, name := split[abi.DeclareTable](content)
		t := &Table{Type: Type{Schema: schema.Schema{Name: name, Size: int(body.Size)}, Formerly: map[string]string{}}}
		t.ReadOnly, t.Row.Fixed = body.ReadOnly, &t.Schema
		r.Tables, r.table, r.shape, r.fields = append(r.Tables, t), t, &t.Row, &t.Schema
	case abi.KindDeclareKey:
		body, _ := split[abi.DeclareKey](content)
		r.shape, r.fields = &r.table.Key, &schema.Schema{Size: int(body.Size)}
		r.shape.Fixed = r.fields
	case abi.KindDeclareList:
		body, name := split[abi.DeclareList](content)
		if r.fields = nil; body.Size > 0 {
			r.fields = &schema.Schema{Size: int(body.Size)}
		}
		r.shape.Lists = append(r.shape.Lists, schema.List{Name: name, Offset: int(body.Offset), Element: r.fields})
	case abi.KindDeclareTableAccess:
		body, _ := split[abi.DeclareTableAccess](content)
		system := &r.Systems[len(r.Systems)-1]
		system.Tables = append(system.Tables, body)
	}
}
