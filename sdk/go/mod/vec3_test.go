package mod_test

import (
	"testing"

	"github.com/modhost/modhost/sdk/go/mod"
)

func TestVec3(t *testing.T) {
	v, w := mod.Vec3{X: 3, Z: 4}, mod.Vec3{X: 1, Y: 2, Z: 3}
	for name, c := range map[string][2]mod.Vec3{
		"Add":             {v.Add(w), {X: 4, Y: 2, Z: 7}},
		"Sub":             {v.Sub(w), {X: 2, Y: -2, Z: 1}},
		"Cross":           {v.Cross(w), {X: -8, Y: -5, Z: 6}},
		"WithLength":      {v.WithLength(10), {X: 6, Z: 8}},
		"zero WithLength": {mod.Vec3{}.WithLength(10), {}},
		"long Limit":      {v.Limit(2.5), {X: 1.5, Z: 2}},
		"short Limit":     {v.Limit(6), v},
		"Velocity.Add":    {mod.Vec3(mod.Velocity(v).Add(w)), {X: 4, Y: 2, Z: 7}},
	} {
		if c[0] != c[1] {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
	if got := v.Dot(w); got != 15 {
		t.Errorf("Dot = %v", got)
	}
}
