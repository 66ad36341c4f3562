package bindgen_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/bindgen"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/scaffold"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/schema"
)

var quiet = slog.New(slog.DiscardHandler)

// generate makes a mod with the source in testdata, and writes its bindings.
func generate(t *testing.T, lang string) (dir string, result bindgen.Result) {
	mods := t.TempDir()
	writeDependencies(t, mods)
	dir = filepath.Join(mods, "user")
	_, err := scaffold.Write(dir, lang)
	testkit.Must(t, err)
	testkit.Must(t, os.RemoveAll(filepath.Join(dir, "Server")))
	testkit.Must(t, testkit.CopySources(filepath.Join("testdata", lang), dir))
	testkit.Write(t, filepath.Join(dir, "manifest.json"), `{"Group": "test", "Name": "user", "Version": "1.0.0", "Wasm": "mod.wasm", "Build": "`+lang+`",
		"Dependencies": {"acme:core": "*", "acme:type": "*"}, "OptionalDependencies": {"evil:core": "*", "not:here": "*"}}`)
	var problems problem.List
	_, dependencies, err := bindgen.Load(dir, game.Options{Engine: host.Wazero(), Logger: quiet}, &problems)
	testkit.Must(t, err)
	testkit.Must(t, problems.Err())
	result, err = bindgen.Write(dir, lang, dependencies)
	testkit.Must(t, err)
	return dir, result
}

func TestModsBuildAndRunWithTheirBindings(t *testing.T) {
	omitted := []string{"Lost", "boom", "2x", "Home.X.Y", "Ragged.0", "Ragged.1", "Owner.Note", "Strays", "Unkeyed"}
	for _, c := range []struct {
		lang, program string
		omitted       []string
	}{
		{"go", "go", append(omitted, "Short")}, {"rust", "cargo", omitted}, {"c", "zig", omitted}, {"zig", "zig", omitted},
		{"assemblyscript", "asc", append(omitted, "Grid.0", "Grid.1", "Thin.0", "Thin.1")},
	} {
		t.Run(c.lang, func(t *testing.T) {
			testkit.Need(t, c.program)
			t.Parallel()
			dir, result := generate(t, c.lang)
			all := strings.Join(result.Omitted, "\n")
			if len(result.Omitted) != len(c.omitted) || slices.ContainsFunc(c.omitted, func(name string) bool { return !strings.Contains(all, name+" ") }) {
				t.Errorf("want only %v left out, and got:\n%s", c.omitted, all)
			}
			testkit.Must(t, modtest.Build(dir, dir))
			engines.Each(t, func(t *testing.T, engine sandbox.Engine) { checkBag(t, dir, engine) })
		})
	}
}

// checkBag expects the owner's defaults, which the mod had from its bindings, and the mod's four changes.
func checkBag(t *testing.T, dir string, engine sandbox.Engine) {
	h, err := host.Open(dir, host.Options{Engine: engine, Logger: quiet})
	testkit.Must(t, err)
	defer h.Close()
	h.Step()
	h.Step()
	typ := h.World().Type("acme:type/Bag")
	want := slices.Clone(typ.Schema().Default)
	for name, value := range map[string][]byte{
		"Slots.1.Count": {5}, "Home.Y": schema.Bytes(new(float32(5))), "type": {11}, "self": {70},
	} {
		f, _ := typ.Schema().Field(name)
		copy(f.In(want), value)
	}
	var entities []ecs.Entity
	for chunk := range h.World().Query(ecs.Has(h.World().Type("evil:core/Marker"))).Chunks {
		entities = append(entities, chunk.Entities()...)
	}
	if len(entities) != 1 || len(h.Faults()) > 0 {
		t.Fatalf("the mod made %v, with the faults %v", entities, h.Faults())
	}
	checkShop(t, h.World())
	got, _ := h.World().Bytes(entities[0], typ)
	for _, f := range typ.Schema().Fields {
		if !slices.Equal(f.In(got), f.In(want)) {
			t.Errorf("%s is %x, want %x", f.Name, f.In(got), f.In(want))
		}
	}
}

// checkShop expects the row that the mod put, which started from the owner's defaults.
func checkShop(t *testing.T, w *ecs.World) {
	type address struct {
		Street uint32
		Town   string
	}
	type shop struct {
		Coins uint32
		Town  string
		Stock []struct{ Count uint32 }
	}
	shops, err := ecs.TableOf[address, shop](w, "acme:core/Shops")
	testkit.Must(t, err)
	if got, _ := shops.Get(nil, address{3, "Bath"}); got.Coins != 7 || got.Town != "Ely" || len(got.Stock) != 1 || got.Stock[0].Count != 2 {
		t.Errorf("the shop is %+v", got)
	}
}
