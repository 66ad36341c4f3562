package main

import (
	"errors"
	"fmt"
	"math/bits"
	"os"
	"path"
	"testing/fstest"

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

	// define adds the types that the workload needs, and native the systems of a native subject.
	define func(*game)
	native func(*game) error
}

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

// game is an open host.
type game struct {
	*host.Host
	world *ecs.World
	// kinds are markers whose combinations make archetypes.
	kinds []ecs.Value
	fault error
}

// then returns a start function that opens the host, makes a step one tick, and calls populate.
func (s setup) then(populate func(*trial, *game) error) func(*trial) error {
	return func(t *trial) error {
		g := &game{}
		options := host.Options{
			Workers: s.workers,
			OnFault: func(f host.Fault) { g.fault = errors.New(f.String()) },
			Setup:   func(h *host.Host) error { return s.prepare(g, h, t.archetypes) },
		}
		var err error
		if s.guest != nil {
			if options.Engine, err = s.engine(); err != nil {
				return fmt.Errorf("%w: %w", errMissing, err)
			}
		}
		dir, err := s.writeMods(t)
		if err != nil {
			return err
		}
		h, err := host.Open(dir, options)
		if err != nil {
			return err
		}
		t.cleanup(h.Close)
		t.step = g.tick
		return populate(t, g)
	}
}

func (s setup) prepare(g *game, h *host.Host, archetypes int) error {
	g.Host, g.world = h, h.World()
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
		add("manifest.json", fmt.Appendf(nil, `{"Group": "bench", "Name": %q, "Version": "1.0.0"%s}`, modName(n), wasmKey))
		if module != nil {
			add("mod.wasm", module)
		}
		for file, text := range s.assets {
			add(file, []byte(text))
		}
	}
	if dir, err = os.MkdirTemp("", "modhost-bench"); err != nil {
		return "", err
	}
	t.cleanup(func() { os.RemoveAll(dir) })
	return dir, os.CopyFS(dir, files)
}

// tick fails on any fault, so that a dropped run is never timed as a fast one.
func (g *game) tick() error {
	g.Step()
	return g.fault
}

// spawnEach makes the trial's entities, dealing them out among its archetypes.
func (g *game) spawnEach(t *trial, components func(i int) []ecs.Value) []ecs.Entity {
	entities := make([]ecs.Entity, t.size)
	for i := range entities {
		values := components(i)
		for bit, kind := range g.kinds {
			if i%t.archetypes>>bit&1 == 1 {
				values = append(values, kind)
			}
		}
		entities[i] = g.world.Spawn(values...)
	}
	return entities
}

func (g *game) spawnBodies(t *trial) []ecs.Entity {
	b := newBodies(t.size, 0)
	return g.spawnEach(t, func(i int) []ecs.Value {
		return []ecs.Value{g.Position.Value(b.positions[i]), g.Velocity.Value(b.velocities[i])}
	})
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
