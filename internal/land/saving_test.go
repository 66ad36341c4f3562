package land_test

import (
	"log/slog"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/land"
	"github.com/modhost/modhost/internal/save"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

var stone = schema.AssetOf("Stone")

func must(t rapid.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

// resume makes an empty world with no save if from is nil.
func resume(t rapid.TB, from save.Memory) *land.Binding {
	world := ecs.NewWorld(ecs.Options{})
	must(t, guest.DefineBuiltins(world))
	b, err := land.New(world, land.Config{Logger: slog.New(slog.DiscardHandler)})
	must(t, err)
	b.Reload(land.Content{Generator: &terrain.Generator{}, Types: terrain.Types{Blocks: []terrain.Type{{ID: "Stone"}}}})
	if from != nil {
		must(t, b.Resume(from, 0))
	}
	return b
}

func corner(pos terrain.ColumnPos) terrain.Pos { return pos.Box().Min }

func TestSavedTerrainIsAlwaysThatOfOneMoment(t *testing.T) {
	anyColumn := rapid.SampledFrom([]terrain.ColumnPos{{X: -5}, {Z: 7}, {X: 3, Z: -3}})
	rapid.Check(t, func(t *rapid.T) {
		file, hasSave := save.Memory{}, rapid.Bool().Draw(t, "starts with a save")
		b := resume(t, nil)
		if hasSave {
			b = resume(t, file)
		}
		model, saved, savedHash := map[terrain.ColumnPos]terrain.Block{}, map[terrain.ColumnPos]terrain.Block{}, uint64(0)
		var endSave func(commit bool)
		load := func(pos terrain.ColumnPos) {
			must(t, b.Load([]terrain.ColumnPos{pos}))
			if got, _ := b.Terrain.Block(corner(pos)); got != model[pos] {
				t.Fatalf("column %v has %v, want %v", pos, got, model[pos])
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"load":   func(t *rapid.T) { load(anyColumn.Draw(t, "column")) },
			"unload": func(t *rapid.T) { must(t, b.Terrain.Unload(anyColumn.Draw(t, "column"))) },
			"edit": func(t *rapid.T) {
				pos := anyColumn.Draw(t, "column")
				load(pos)
				model[pos] = terrain.Block{Type: stone, Filler: model[pos].Filler + 1}
				b.Terrain.SetBlock(corner(pos), model[pos])
			},
			"save": func(t *rapid.T) {
				if endSave != nil {
					endSave(rapid.IntRange(0, 3).Draw(t, "outcome") > 0)
					endSave = nil
					return
				}
				c, then, hash := b.Capture(), maps.Clone(model), b.Terrain.Hash()
				endSave = func(commit bool) {
					if commit {
						must(t, c.Write(file))
						saved, savedHash = then, hash
					}
					c.Done(commit && hasSave)
				}
			},
			"crash": func(t *rapid.T) {
				if b, model, endSave, hasSave = resume(t, file), maps.Clone(saved), nil, true; b.Terrain.Hash() != savedHash {
					t.Fatal("the hash is not that of the save")
				}
			},
		})
		for pos := range model {
			load(pos)
		}
	})
}

func TestOnlyEditedColumnsAreWrittenAndDamagedOnesAreLeftAlone(t *testing.T) {
	file, columns := save.Memory{}, []terrain.ColumnPos{{X: 1}, {X: 2}, {X: 3}}
	b := resume(t, file)
	expectWritten := func(want ...string) {
		t.Helper()
		c, written := b.Capture(), save.Memory{}
		must(t, c.Write(written))
		maps.Copy(file, written)
		c.Done(true)
		if got, _ := written.Keys("column/"); !slices.Equal(got, want) {
			t.Errorf("it wrote %q, want %q", got, want)
		}
	}
	must(t, b.Load(columns))
	for _, pos := range columns[:2] {
		b.Terrain.SetBlock(corner(pos), terrain.Block{Type: stone})
	}
	must(t, b.Terrain.Unload(columns[0]))
	expectWritten("column/1,0", "column/2,0")
	expectWritten()
	b = resume(t, file)
	expectWritten()

	for _, damaged := range [][]byte{nil, file["column/1,0"][:9]} {
		if file["column/1,0"] = damaged; b.Load(columns) == nil || b.Terrain.IsLoaded(columns[0]) {
			t.Errorf("a column was made in place of %q", damaged)
		}
		expectWritten()
	}
}

func TestASaveCannotHaveAnyNumberOfColumnsLoaded(t *testing.T) {
	if testing.Short() {
		t.Skip("makes thousands of columns")
	}
	b, file, changed := resume(t, nil), save.Memory{}, terrain.ColumnPos{Z: 9}
	must(t, b.Load([]terrain.ColumnPos{changed}))
	b.Terrain.SetBlock(corner(changed), terrain.Block{Type: stone})
	must(t, b.Capture().Write(file))
	var loaded []terrain.ColumnPos
	for x := range int32(20_000) {
		loaded = append(loaded, terrain.ColumnPos{X: 2 * x})
	}
	must(t, save.PutJSON(file, "index", map[string]any{"Loaded": append(loaded, changed), "Changed": 1}))
	if got := resume(t, file).Terrain; len(got.Loaded()) != 8192+1 || !got.IsLoaded(changed) {
		t.Errorf("%d columns are loaded, the changed one: %v", len(got.Loaded()), got.IsLoaded(changed))
	}
}
