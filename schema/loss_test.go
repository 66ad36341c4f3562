package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modhost/modhost/schema"
)

func TestOnlyValuesThatWereSetNeedConsent(t *testing.T) {
	type before struct {
		Home  schema.Vec3
		Level int32
		Kept  bool
	}
	from := describe(t, before{Level: 5})
	m := schema.NewMigration(from, describe(t, struct {
		Level int8
		Kept  bool
	}{}), nil)
	for _, c := range []struct {
		stored  before
		consent schema.Consent
		refused string
	}{
		{before{Level: 5, Kept: true}, schema.Consent{}, ""},
		{before{Level: 5, Home: schema.Vec3{Y: 1}}, schema.Consent{Discards: []string{"Ho", "Home.X"}}, `field "Home.Y" of Thing is gone`},
		{before{Level: 5, Home: schema.Vec3{Y: 1}}, schema.Consent{Discards: []string{"home"}}, ""},
		{before{Level: 5, Home: schema.Vec3{Y: 1}}, schema.Consent{Removed: true}, ""},
		{before{}, schema.Consent{Removed: true}, `field "Level" of Thing cannot change from int32 to int8`},
		{before{}, schema.Consent{Discards: []string{"Level"}}, ""},
	} {
		rows := schema.SliceBytes([]before{{Level: 5}, c.stored})
		_, err := m.Check(c.consent, func(f schema.Field) bool { return from.Holds(f, rows) })
		if (err == nil) != (c.refused == "") || !strings.Contains(fmt.Sprint(err), c.refused) {
			t.Errorf("%+v with %+v: %v", c.stored, c.consent, err)
		}
	}
}

func TestAValueAtAnOldDefaultHoldsSomething(t *testing.T) {
	type pair struct{ Moved, Same int32 }
	to := describe(t, pair{Moved: 7, Same: 1})
	holds := schema.NewMigration(describe(t, pair{Moved: 5, Same: 1}), to, nil).Carry(func(schema.Field) bool { return false })
	if !holds(to.Fields[0]) || holds(to.Fields[1]) {
		t.Error("only the field whose default has moved should hold something")
	}
}
