package game

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/schema"
)

func wasmPlace(mod *pack.Mod) problem.Place { return problem.Place{File: mod.Path(mod.Manifest.Wasm)} }

type compiled struct {
	module *sandbox.Module
	err    error
}

// startGuests compiles every mod's Wasm side by side, and then starts them in load order.
func (g *Game) startGuests() {
	modules := make([]compiled, len(g.Mods))
	var compiling sync.WaitGroup
	notice := time.AfterFunc(time.Second, g.explainCompiling)
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, mod := range g.Mods {
		g.remember(mod.ID)
		if wasm := mod.ReadWasm(g.problems); wasm != nil {
			g.codes[mod.ID] = codeOf(wasm)
			cores <- struct{}{}
			compiling.Go(func() {
				modules[i].module, modules[i].err = g.Runtime.Compile(wasm)
				<-cores
			})
		}
	}
	compiling.Wait()
	notice.Stop()
	for i, mod := range g.Mods {
		err := modules[i].err
		switch {
		case modules[i].module == nil:
		case mod.Incomplete():
			mod.Broken = true // it would only report what its dependency failed to declare
		default:
			err = g.startGuest(mod, modules[i].module)
		}
		if err != nil {
			mod.Broken = true
			for line := range strings.SplitSeq(err.Error(), "\n") {
				g.problems.Errorf(wasmPlace(mod), "%s: %s", mod.ID, line)
			}
		}
	}
}

func (g *Game) explainCompiling() {
	if err := sandbox.CheckCacheDir(g.options.CacheDir); err != nil {
		g.options.Logger.Warn("compiling mods; this is slow every time, as the code cannot be kept", "error", err.Error())
	} else {
		g.options.Logger.Info("compiling mods; this is slow only the first time")
	}
}

func (g *Game) startGuest(mod *pack.Mod, module *sandbox.Module) error {
	id := guest.Identity{ID: mod.ID, Code: g.codes[mod.ID], Absent: mod.Absent, Loaded: func(id string) bool { return g.mod(id) != nil }}
	for _, dependency := range mod.Dependencies {
		id.Dependencies = append(id.Dependencies, dependency.ID)
	}
	started, err := g.Runtime.Start(id, module)
	if err != nil {
		return err
	}
	g.guests[mod] = started
	for _, c := range started.Conditions {
		if _, taken := g.Conditions[c.ID]; taken {
			other := cmp.Or(g.definer(c.ID, true), "the host")
			g.problems.Errorf(wasmPlace(mod), "%s: it declares the condition %q, and so does %s; rename one", mod.ID, c.ID, other)
			continue
		}
		g.Conditions[c.ID] = pack.Condition{Mod: mod, Params: c.Params, Judge: g.judge(started, c)}
	}
	return nil
}

func (g *Game) mod(id string) *pack.Mod {
	if i := slices.IndexFunc(g.Mods, func(m *pack.Mod) bool { return m.ID == id }); i >= 0 {
		return g.Mods[i]
	}
	return nil
}

func (g *Game) judge(mod *guest.Mod, c *guest.Condition) func([]schema.Entity, [][]byte, []bool) effects.Judgement {
	var rows []byte
	return func(entities []schema.Entity, params [][]byte, holds []bool) effects.Judgement {
		if mod.Quarantined() {
			return effects.Quarantined
		}
		rows = rows[:0]
		for _, row := range params {
			rows = append(rows, row...)
		}
		if !g.World.Ask(c.Question, entities, rows, holds) {
			return effects.Faulted
		}
		return effects.Judged
	}
}

// eachGuest yields the mods that have started, in load order.
func (g *Game) eachGuest(yield func(*pack.Mod, *guest.Mod) bool) {
	for _, mod := range g.Mods {
		if started := g.guests[mod]; started != nil && !yield(mod, started) {
			return
		}
	}
}

// StillHasItsCode reports whether a mod's Wasm file holds what was loaded.
func (g *Game) StillHasItsCode(mod *pack.Mod) bool {
	unharmed := *mod // reading marks a mod whose file has gone
	wasm := unharmed.ReadWasm(&problem.List{})
	return mod.Manifest.Wasm == "" || codeOf(wasm) == g.codes[mod.ID]
}

func codeOf(wasm []byte) string { return fmt.Sprintf("%x", sha256.Sum256(wasm)) }
