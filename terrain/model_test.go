package terrain_test

import (
	"testing"

	"pgregory.net/rapid"

	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

var (
	stone, glass, leaves, lamp, fern = schema.AssetOf("Stone"), schema.AssetOf("Glass"), schema.AssetOf("Leaves"), schema.AssetOf("Lamp"), schema.AssetOf("Fern")
	water, lava                      = schema.AssetOf("Water"), schema.AssetOf("Lava")
)

func types(lampLight uint8) terrain.Types {
	return terrain.Types{
		Blocks: []terrain.Type{
			{ID: "Stone", Solid: true, Opacity: 15}, {ID: "Glass", Solid: true}, {ID: "Leaves", Solid: true, Opacity: 3},
			{ID: "Lamp", Solid: true, Opacity: 15, Light: lampLight}, {ID: "Fern"},
		},
		Fluids: []terrain.Type{{ID: "Water", Opacity: 2}, {ID: "Lava", Opacity: 4, Light: 9}},
	}
}

var (
	flat  = &terrain.Generator{Base: stone}
	hilly = &terrain.Generator{Hills: []terrain.Hills{{Width: 12, Height: 5}}, Base: stone, Sea: water, SeaLevel: 1, Shore: []terrain.Layer{{Block: leaves, Depth: 2}}}
	// corner is the four columns that meet at the origin.
	corner = []terrain.ColumnPos{{X: -1, Z: -1}, {X: 0, Z: -1}, {X: -1, Z: 0}, {X: 0, Z: 0}}
)

type failer interface {
	Fatal(...any)
	Fatalf(string, ...any)
}

func must(t failer, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func open(t failer, options terrain.Options) *terrain.World {
	w := terrain.New(options)
	must(t, w.Load(corner, nil))
	return w
}

// watched holds all light that edits within reach of the origin can change.
const reach = 4

var watched = terrain.Box{Min: terrain.Pos{X: -20, Y: -22, Z: -20}, Max: terrain.Pos{X: 19, Y: 21, Z: 19}}

// checkLight tests every cell against its neighbours. As light fades, only one field can pass.
func checkLight(t failer, w *terrain.World) {
	traits := map[schema.Asset]terrain.Type{}
	for _, typ := range append(w.Types().Blocks, w.Types().Fluids...) {
		traits[schema.AssetOf(typ.ID)] = typ
	}
	for p := range watched.All {
		s := w.State(p)
		if !s.Loaded {
			continue
		}
		block, fluid := traits[s.Block.Type], traits[s.Fluid.Type]
		loss := int(max(1, block.Opacity, fluid.Opacity))
		local, global := int(max(block.Light, fluid.Light)), 0
		for _, d := range [...]terrain.Pos{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
			next, _ := w.Light(terrain.Pos{X: p.X + d.X, Y: p.Y + d.Y, Z: p.Z + d.Z})
			local, global = max(local, int(next.Local)-loss), max(global, int(next.Global)-loss)
			if d.Y == 1 && next.Global == 15 && block.Opacity+fluid.Opacity == 0 {
				global = 15
			}
		}
		if want := (terrain.Light{Local: uint8(local), Global: uint8(global)}); s.Light != want {
			t.Fatalf("the light at %v is %v, and its neighbours give %v", p, s.Light, want)
		}
	}
}

func checkSame(t failer, what string, got, want *terrain.World) {
	for p := range watched.All {
		if got.State(p) != want.State(p) {
			t.Fatalf("%s has %+v at %v, and the world %+v", what, got.State(p), p, want.State(p))
		}
	}
}

func send(t failer, from, to *terrain.World, pos terrain.ColumnPos) {
	for i := range terrain.ColumnChunks {
		c := from.Column(pos).Chunk(i)
		must(t, to.PutChunk(pos.X, int32(terrain.MinChunkY+i), pos.Z, c.AppendData(nil), c.AppendLocalLight(nil), c.AppendGlobalLight(nil)))
	}
}

func follow(t failer, w, mirror *terrain.World) {
	w.TakeChanges(func(c terrain.Change) {
		switch c.Kind {
		case terrain.BlockChanged:
			mirror.SetBlock(c.Pos, c.Block)
		case terrain.FluidChanged:
			mirror.SetFluid(c.Pos, c.Fluid)
		default:
			send(t, w, mirror, c.Pos.Column())
		}
	})
	for _, pos := range corner {
		if !w.IsLoaded(pos) {
			must(t, mirror.Unload(pos))
		} else if !mirror.IsLoaded(pos) {
			send(t, w, mirror, pos)
		}
	}
}

// copyingStore can be copied at the moment of a snapshot, as a database's transaction would.
type copyingStore map[terrain.ColumnPos][]byte

func (s copyingStore) Get(pos terrain.ColumnPos) ([]byte, error) { return s[pos], nil }

func (s copyingStore) Put(pos terrain.ColumnPos, data []byte) error {
	s[pos] = data
	return nil
}

func restored(t failer, snapshot terrain.Snapshot, stored copyingStore, options terrain.Options) *terrain.World {
	store := copyingStore{}
	for pos, data := range stored {
		store[pos] = data
	}
	for _, column := range snapshot.Changed {
		store[column.Pos] = column.Encode()
	}
	w := terrain.New(options)
	must(t, w.Restore(store, snapshot.Loaded, snapshot.StoredHash))
	return w
}

func TestAnyHistoryKeepsCellsLightMirrorsAndSavesRight(t *testing.T) {
	near := rapid.Int32Range(-reach, reach-1)
	box := rapid.Custom(func(t *rapid.T) terrain.Box {
		p := terrain.Pos{X: near.Draw(t, "x"), Y: near.Draw(t, "y"), Z: near.Draw(t, "z")}
		if rapid.Bool().Draw(t, "single") {
			return terrain.Box{Min: p, Max: p}
		}
		return terrain.Box{Min: p, Max: terrain.Pos{X: max(p.X, near.Draw(t, "x")), Y: max(p.Y, near.Draw(t, "y")), Z: max(p.Z, near.Draw(t, "z"))}}
	})
	runs := 0
	rapid.Check(t, func(t *rapid.T) {
		if runs++; runs > 30 || testing.Short() && runs > 3 {
			return // each is slow
		}
		store := copyingStore{}
		options := terrain.Options{Types: types(15), Generator: hilly, Store: store, LightWork: rapid.SampledFrom([]int{0, 1, 5000}).Draw(t, "work")}
		w, mirror := open(t, options), terrain.New(terrain.Options{Types: options.Types})
		follow(t, w, mirror)
		blocks, fluids := map[terrain.Pos]terrain.Block{}, map[terrain.Pos]terrain.Fluid{}
		for range 30 {
			switch action := rapid.IntRange(0, 11).Draw(t, "action"); action {
			case 0:
				must(t, w.Unload(rapid.SampledFrom(corner).Draw(t, "column")))
				follow(t, w, mirror)
			case 1:
				must(t, w.Load(corner, nil))
			case 2, 3:
				follow(t, w, mirror)
				w.Relight()
			case 4:
				options.Types = types(rapid.Uint8Range(0, 15).Draw(t, "lamp"))
				follow(t, w, mirror)
				w.SetTypes(options.Types)
				mirror.SetTypes(options.Types)
			case 5:
				fluid := terrain.Fluid{Type: rapid.SampledFrom([]schema.Asset{0, water, lava}).Draw(t, "fluid"), Level: 3}
				for p := range box.Draw(t, "box").All {
					if w.SetFluid(p, fluid) {
						fluids[p] = fluid.Normal()
					}
				}
			default:
				block := terrain.Block{Type: rapid.SampledFrom([]schema.Asset{0, lamp, stone, 0, glass, leaves}).Draw(t, "block")}
				for p := range box.Draw(t, "box").All {
					if block.Rotation += uint8(action % 2); w.SetBlock(p, block) {
						blocks[p] = block.Normal()
					}
				}
			}
		}
		for w.LightWaits() {
			w.Relight()
		}
		checkLight(t, w)
		follow(t, w, mirror)
		checkSame(t, "the mirror", mirror, w)

		again := restored(t, w.Snapshot(), store, options)
		if again.Hash() != w.Hash() {
			t.Fatal("the hash changed in a save")
		}
		checkSame(t, "the save", again, w)
		must(t, again.Load(corner, nil))
		for p, want := range blocks {
			if got, _ := again.Block(p); got != want {
				t.Fatalf("the block at %v is %v, and was set to %v", p, got, want)
			}
		}
		for p, want := range fluids {
			if got, _ := again.Fluid(p); got != want {
				t.Fatalf("the fluid at %v is %v, and was set to %v", p, got, want)
			}
		}
	})
}

func TestARayHitsWhatSmallStepsAlongItHitFirst(t *testing.T) {
	w := open(t, terrain.Options{Types: types(15), Generator: hilly})
	vector := func(t *rapid.T, size int) schema.Vec3 {
		// The odd fractions keep rays off the edges of blocks.
		part := func(offset float32) float32 { return float32(rapid.IntRange(-size, size).Draw(t, "part")) + offset }
		return schema.Vec3{X: part(0.137), Y: part(0.419), Z: part(0.733)}
	}
	rapid.Check(t, func(t *rapid.T) {
		ray := terrain.Ray{From: vector(t, 10), Direction: vector(t, 5), Distance: 20, Fluids: rapid.Bool().Draw(t, "fluids")}
		hit, found := w.Cast(ray)
		stops := func(p terrain.Pos) bool { return w.State(p).Solid || ray.Fluids && w.State(p).Fluid.Type != 0 }
		d := ray.Direction
		at := func(along float32) schema.Vec3 {
			return schema.Vec3{X: ray.From.X + d.X*along, Y: ray.From.Y + d.Y*along, Z: ray.From.Z + d.Z*along}
		}
		end := map[bool]float32{true: hit.Distance - 0.001, false: ray.Distance}[found]
		for along := float32(0); end > 0 && along*along*(d.X*d.X+d.Y*d.Y+d.Z*d.Z) < end*end; along += 0.003 {
			if p := terrain.PosOf(at(along)); stops(p) {
				t.Fatalf("the ray passed through %v, and ended with %+v", p, hit)
			}
		}
		before := terrain.Pos{X: hit.Pos.X + hit.Normal.X, Y: hit.Pos.Y + hit.Normal.Y, Z: hit.Pos.Z + hit.Normal.Z}
		if found && (!stops(hit.Pos) || hit.Distance > 0 && stops(before)) {
			t.Fatalf("%+v is no first hit", hit)
		}
	})
}
