package ecs_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

func TestOwnersAtTheirLimitsOfUnsavedValuesAreRestored(t *testing.T) {
	const size, count = 1024, 64
	open := func(t *testing.T, field string, entities int) *ecs.World {
		w := ecs.NewWorld(ecs.Options{Workers: 1})
		for _, name := range []string{"A", "B"} {
			s := &schema.Schema{Name: name, Size: size, Fields: []schema.Field{{Name: field, Kind: schema.KindBool, Count: size}}}
			s.Unsaved = true
			owner, err := w.NewOwner(name, ecs.Limits{Bytes: size * count}, nil)
			if err := errors.Join(err, s.Check()); err != nil {
				t.Fatal(err)
			}
			typ, err := w.Define(ecs.TypeSpec{Schema: s, Role: ecs.RoleComponent, Owner: owner})
			if err != nil {
				t.Fatal(err)
			}
			for range entities {
				w.Spawn(typ.ValueBytes(s.Default))
			}
		}
		return w
	}
	for name, c := range map[string]struct {
		field   string
		room    int64
		refused bool
	}{
		"with the same types":  {"Old", size * count, false},
		"with changed types":   {"New", size * count, false},
		"with too little room": {"New", size*count - 1, true},
	} {
		t.Run(name, func(t *testing.T) {
			var image ecs.Image
			var file bytes.Buffer
			open(t, "Old", count).Capture(&image)
			_, err := image.WriteTo(&file)
			parsed, other := ecs.ParseImage(file.Bytes())
			if err := errors.Join(err, other); err != nil {
				t.Fatal(err)
			}
			w := open(t, c.field, 0)
			if _, err := w.Restore(parsed, ecs.RestoreOptions{Room: c.room}); (err != nil) != c.refused || err == nil && w.Len() != 2*count {
				t.Errorf("got %d entities, and %v", w.Len(), err)
			}
		})
	}
}
