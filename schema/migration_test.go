package schema_test

import (
	"math"
	"strings"
	"testing"

	"github.com/modhost/modhost/schema"
)

func TestRowsMigrateByFieldName(t *testing.T) {
	type before struct {
		Gone   int64
		Level  int8
		Coins  uint32
		Speed  float32
		Depth  int16
		Rolls  [2]uint8
		Name   schema.Text[[8]byte]
		Home   schema.Vec3
		HP     float32
		Friend schema.Entity
	}
	type after struct {
		Friend schema.Entity
		Health float32
		Den    schema.Vec3
		Name   schema.Text[[16]byte]
		Rolls  [3]uint16
		Depth  float32
		Speed  float64
		Coins  int64
		Level  int32
		Added  float32
		HP     float32
	}
	defaults := after{Added: 7, Rolls: [3]uint16{9, 9, 9}, Name: schema.TextOf[[16]byte]("a long default")}
	m := schema.NewMigration(describe(t, before{}), describe(t, defaults), map[string]string{"health": "HP", "Den": "Home"})
	old := before{1, -5, math.MaxUint32, 1.5, -300, [2]uint8{255, 2}, schema.TextOf[[8]byte]("eight 8s"), schema.Vec3{X: 1, Z: 3}, 40, 77}
	rows := make([]after, 3)
	m.Apply(schema.SliceBytes(rows), schema.SliceBytes([]before{{}, {}, old}))
	want := after{77, 40, schema.Vec3{X: 1, Z: 3}, schema.TextOf[[16]byte]("eight 8s"), [3]uint16{255, 2, 9}, -300, 1.5, math.MaxUint32, -5, 7, 0}
	if rows[2] != want || rows[1] != (after{Added: 7, Rolls: [3]uint16{2: 9}}) {
		t.Errorf("the rows are %+v", rows)
	}
}

func TestAChangeThatWouldLoseDataIsRefused(t *testing.T) {
	for _, change := range [][2]*schema.Schema{
		{describe(t, struct{ A int32 }{}), describe(t, struct{ A int16 }{})},
		{describe(t, struct{ A int8 }{}), describe(t, struct{ A uint64 }{})},
		{describe(t, struct{ A uint32 }{}), describe(t, struct{ A int32 }{})},
		{describe(t, struct{ A int32 }{}), describe(t, struct{ A float32 }{})},
		{describe(t, struct{ A float32 }{}), describe(t, struct{ A int64 }{})},
		{describe(t, struct{ A uint32 }{}), describe(t, struct{ A schema.Entity }{})},
		{describe(t, struct{ A [3]uint8 }{}), describe(t, struct{ A [2]uint64 }{})},
		{describe(t, struct{ A schema.Asset }{}), describe(t, struct{ A lootID }{})},
	} {
		m, always := schema.NewMigration(change[0], change[1], nil), func(schema.Field) bool { return true }
		if _, err := m.Check(schema.Consent{Removed: true}, always); err == nil || !strings.Contains(err.Error(), `field "A" of Thing cannot change`) {
			t.Errorf("%s to %s: %v", change[0].Fields[0].TypeName(), change[1].Fields[0].TypeName(), err)
		}
	}
}
