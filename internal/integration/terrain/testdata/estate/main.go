// Estate uses all of terrain: it generates, digs, builds, surveys and protects.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// Dig breaks the block that its entity looks at.
type Dig struct{ Direction mod.Vec3 }

// Warden may edit the claim.
type Warden struct{}

var (
	crystal = mod.Block("Crystal")
	wardens = mod.Has[Warden]()
)

func init() {
	mod.Event[Dig]("Dig")
	mod.Component[Warden]("Warden")

	mod.Handle("raise", raise)
	mod.Handle("dig", dig)
	mod.Handle("forge", forge, mod.Before("protect"))
	mod.Handle("protect", protect, mod.FailClosed())
}

func main() {}

// raise puts a pillar of crystal in each new column.
func raise(t *mod.Tick, generated []mod.ColumnGenerated, _ mod.Query0) {
	for _, g := range generated {
		foot := mod.BlockPos{X: g.Column.X*32 + 16, Z: g.Column.Z*32 + 16}
		foot.Y, _ = mod.SurfaceAt(t, foot)
		top := mod.BlockPos{X: foot.X, Y: foot.Y + 3, Z: foot.Z}
		mod.ShapeColumn{Column: g.Column, Area: mod.BlockBox{Min: foot, Max: top}, Fill: mod.Voxel{Block: crystal}}.Do(t)
	}
}

func dig(t *mod.Tick, digs []Dig, q mod.Query1[mod.Read[mod.Position]]) {
	position := q.Columns()
	for i, e := range q.Entities() {
		ray := mod.TerrainRay{Origin: mod.Vec3(position[i]), Direction: digs[i].Direction, Distance: 5}
		if hit, found := mod.CastRay(t, ray, false, false); found {
			mod.SetBlock{Actor: e, At: hit.At}.Do(t)
		}
	}
}

// protect keeps everything west of the origin for wardens.
func protect(t *mod.Tick, edits []mod.TerrainEdit, _ mod.Query0) {
	for i, edit := range edits {
		if edit.At.X < 0 && !mod.Matches(t, edit.Actor, wardens) {
			t.Cancel(i)
		}
	}
}
