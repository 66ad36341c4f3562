package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math/bits"
	"os"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/host/wasmtime"
)

// setup describes one of our subjects: a host with either a native system or a mod.
type setup struct {
	// guest is nil for a native subject.
	guest  guest
	engine func() (host.Engine, error)
	// copies of the mod to load, if not 1.
	copies int
	// assets are the mod's other files, by path.
	assets  map[string]string
	workers int
	// config is the text of modhost.json, and save the folder of the save.
	config, save string
	// others are further mods.
	others []guest
	// marker is a component of the mod's that every entity gets.
	marker   string
	cacheDir string
	logger   *slog.Logger

	// define adds the types that the workload needs, and native the systems of a native subject.
	define func(*game)
	native func(*game) error
}

var warnings = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))

type starter func(setup) func(*trial) error

func onEngines(language string, guest guest, start starter) []subject {
	wazero := func() (host.Engine, error) { return host.Wazero(), nil }
	return []subject{
		{name: language + "/wasmtime", start: start(setup{guest: guest, engine: wasmtime.New})},
		{name: language + "/wazero", start: start(setup{guest: guest, engine: wazero})},
	}
}

func nativeAndRust(mod string, start starter) []subject {
	return append([]subject{{name: "native", start: start(setup{})}}, onEngines("rust", rustGuest(mod), start)...)
}

// nativeRustAndGo adds the Go mod chores.
func nativeRustAndGo(mod string, start starter) []subject {
	return append(nativeAndRust(mod, start), onEngines("go", goGuest("chores"), marked(mod, start))...)
}

// nativeAndEachSDK adds the mod crossings, in each of the other languages.
func nativeAndEachSDK(mod string, start starter) []subject {
	return append(nativeAndRust(mod, start), besideRust("crossings", marked(mod, start))...)
}

func besideRust(mod string, start starter) []subject {
	return slices.Concat(
		onEngines("c", cGuest(mod), start), onEngines("zig", zigGuest(mod), start),
		onEngines("assemblyscript", assemblyScriptGuest(mod), start), onEngines("go", goGuest(mod), start),
	)
}

// marked is for a mod that serves several workloads, whose systems for each act only on entities with its marker.
func marked(workload string, start starter) starter {
	return func(s setup) func(*trial) error {
		s.marker = "For" + strings.ToUpper(workload[:1]) + workload[1:]
		return start(s)
	}
}

type (
	tally struct{ Value float32 }
	sum   struct{ X float64 }
	aim   struct{ Entity ecs.Entity }
	wave  struct{ Size uint32 }
)

// game is an open host.
type game struct {
	*host.Host
	world *ecs.World
	dir   string
	// kinds are markers whose combinations make archetypes, and marks those that every entity has.
	kinds, marks []ecs.Value
	// tally and total are where systems leave what they have found, for checking.
	tally ecs.Component[tally]
	total ecs.Resource[sum]
	// A mod that serves several workloads needs the types of them all.
	push   ecs.Component[abi.Vec3]
	target ecs.Component[aim]
	wave   ecs.Resource[wave]
	fault  error
}

// then returns a start function that opens the host, makes a step one tick, and calls populate.
func (s setup) then(populate func(*trial, *game) error) func(*trial) error {
	return func(t *trial) error {
		dir, err := s.writeMods(t)
		if err != nil {
			return err
		}
		g, err := s.open(dir, t.archetypes)
		if err != nil {
			return err
		}
		t.cleanup(g.Close)
		t.step = g.tick
		return populate(t, g)
	}
}

func (s setup) open(dir string, archetypes int) (*game, error) {
	g := &game{dir: dir}
	options := host.Options{
		Workers: s.workers, CacheDir: s.cacheDir, Logger: cmp.Or(s.logger, warnings), Save: s.save,
		OnFault: func(f host.Fault) { g.fault = errors.New(f.String()) },
		Setup:   func(h *host.Host) error { return s.prepare(g, h, archetypes) },
	}
	var err error
	if s.guest != nil {
		if options.Engine, err = s.engine(); err != nil {
			return nil, fmt.Errorf("%w: %w", errMissing, err)
		}
	}
	if s.marker != "" {
		options.Link = func(*host.Host) error {
			marker, err := ecs.ComponentOf[struct{}](g.world, modType(s.marker))
			if err == nil {
				g.marks = []ecs.Value{marker.Value(struct{}{})}
			}
			return err
		}
	}
	_, err = host.Open(dir, options)
	return g, err
}

func (s setup) prepare(g *game, h *host.Host, archetypes int) error {
	g.Host, g.world = h, h.World()
	g.tally, g.total = ecs.NewComponent[tally](g.world, "Tally"), ecs.NewResource[sum](g.world, "Total")
	g.push, g.target = ecs.NewComponent[abi.Vec3](g.world, "Push"), ecs.NewComponent[aim](g.world, "Target")
	g.wave = ecs.NewResource[wave](g.world, "Wave")
	for bit := range bits.Len(uint(archetypes - 1)) {
		g.kinds = append(g.kinds, ecs.NewComponent[struct{}](g.world, fmt.Sprint("Kind", bit)).Value(struct{}{}))
	}
	if s.define != nil {
		s.define(g)
	}
	if s.guest == nil && s.native != nil {
		return s.native(g)
	}
	return nil
}

func modName(n int) string { return fmt.Sprint("mod", n) }

// modType returns the full name of one of the first mod's types.
func modType(name string) string { return "bench:" + modName(0) + "/" + name }

func manifest(name, moreKeys string) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, `{"Group": "bench", "Name": %q, "Version": "1.0.0"%s}`, name, moreKeys)}
}

func (s setup) writeMods(t *trial) (dir string, err error) {
	var module []byte
	wasmKey := ""
	if s.guest != nil {
		if module, err = s.guest(); err != nil {
			return "", err
		}
		wasmKey = `, "Wasm": "mod.wasm"`
	}
	files := fstest.MapFS{}
	for n := range max(1, s.copies) {
		add := func(file string, data []byte) { files[path.Join(modName(n), file)] = &fstest.MapFile{Data: data} }
		files[modName(n)+"/manifest.json"] = manifest(modName(n), wasmKey)
		if module != nil {
			add("mod.wasm", module)
		}
		for file, text := range s.assets {
			add(file, []byte(text))
		}
	}
	for n, other := range s.others {
		wasm, err := other()
		if err != nil {
			return "", err
		}
		name := fmt.Sprint("other", n)
		files[name+"/mod.wasm"] = &fstest.MapFile{Data: wasm}
		files[name+"/manifest.json"] = manifest(name, `, "Wasm": "mod.wasm"`)
	}
	if s.config != "" {
		files["modhost.json"] = &fstest.MapFile{Data: []byte(s.config)}
	}
	if dir, err = t.tempDir(); err != nil {
		return "", err
	}
	return dir, os.CopyFS(dir, files)
}

// tick fails on any fault, so that a dropped run is never timed as a fast one.
func (g *game) tick() error {
	g.Step()
	return g.fault
}

// idle runs a number of ticks.
func (g *game) idle(ticks int) error {
	for range ticks {
		g.Step()
	}
	return g.fault
}

// spawnEach makes the trial's entities, dealing them out among its archetypes.
func (g *game) spawnEach(t *trial, components func(i int) []ecs.Value) []ecs.Entity {
	entities := make([]ecs.Entity, t.size)
	for i := range entities {
		entities[i] = g.spawnIn(i%t.archetypes, components(i)...)
	}
	return entities
}

func (g *game) spawnIn(archetype int, values ...ecs.Value) ecs.Entity {
	values = append(values, g.marks...)
	for bit, kind := range g.kinds {
		if archetype>>bit&1 == 1 {
			values = append(values, kind)
		}
	}
	return g.world.Spawn(values...)
}

func (g *game) spawnBodies(t *trial) []ecs.Entity {
	b := newBodies(t.size, 0)
	return g.spawnEach(t, func(i int) []ecs.Value {
		return []ecs.Value{g.Position.Value(b.positions[i]), g.Velocity.Value(b.velocities[i])}
	})
}

// spawnTallies makes entities that each have a tally of 0, and the other components.
func (g *game) spawnTallies(t *trial, others ...ecs.Value) []ecs.Entity {
	return g.spawnEach(t, func(int) []ecs.Value { return append([]ecs.Value{g.tally.Value(tally{})}, others...) })
}

func (g *game) spawnLiving(t *trial) []ecs.Entity {
	return g.spawnTallies(t, g.Living.Value(abi.Living{}))
}

// tallies reads each entity's tally as a result, and fails if one is not as wanted.
func (g *game) tallies(entities []ecs.Entity, want func(i int) int) (result []float64, _ error) {
	for i, e := range entities {
		got, err := g.tally.Of(g.world, e)
		if err != nil {
			return nil, err
		}
		if got.Value != float32(want(i)) {
			return nil, fmt.Errorf("entity %d has a tally of %v, not %d", i, got.Value, want(i))
		}
		result = append(result, float64(got.Value))
	}
	return result, nil
}

// vectors reads a component of each entity as a result.
func vectors[V vector](g *game, component ecs.Component[V], entities []ecs.Entity) (result []float64, _ error) {
	for _, e := range entities {
		v, err := component.Of(g.world, e)
		if err != nil {
			return nil, err
		}
		result = appendVectors(result, v)
	}
	return result, nil
}
