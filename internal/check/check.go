// Package check loads a mod set without running it, lists all that is wrong with
// it, and sums up what it holds.
package check

import (
	"path/filepath"
	"slices"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/scenario"
)

// Report describes a mod set. Its lists are never nil.
type Report struct {
	Errors, Warnings []problem.Problem
	// Assets lists the ids in force, the built-in ones included.
	Assets struct{ Effects, Stats, DamageCauses []string }
	// Mods are in load order.
	Mods      []Mod
	Overrides []Override
	Writes    []Write
	// Stages lists the systems that run on the tick, a stage at a time. It is empty if they could not be ordered.
	Stages    [][]string
	Scenarios int
}

// Mod is one loaded mod.
type Mod struct {
	ID, Version, Dir string
	Wasm             bool
	Dependencies     []string
}

// Override is an asset that takes the place of other mods'.
type Override struct {
	Kind, ID, Mod, File string
	// Replaces lists those mods, the latest first.
	Replaces []string
}

// Write is a component or resource, and the mods whose systems declare that they write it.
type Write struct {
	Type, Role string
	Mods       []string
}

// Run checks dir, which is one mod or a mods directory. The error is for a dir that is no folder.
func Run(dir string, options game.Options) (*Report, error) {
	var problems problem.List
	g, err := game.Load(dir, options, &problems)
	if err != nil {
		return nil, err
	}
	defer g.Close()
	r := &Report{Mods: mods(g), Overrides: overrides(g), Writes: writes(g), Stages: g.World.Stages()}
	r.Assets.Effects = g.Assets.Kind(pack.KindEffect).IDs()
	r.Assets.Stats = g.Assets.Kind(pack.KindStat).IDs()
	r.Assets.DamageCauses = g.Assets.Kind(pack.KindCause).IDs()

	tested := g.Mods
	if i := slices.IndexFunc(g.Mods, func(m *pack.Mod) bool { return m.Dir == filepath.Clean(dir) }); i >= 0 {
		tested = g.Mods[i : i+1]
	}
	for _, mod := range tested {
		r.Scenarios += scenario.Check(mod, &problems)
	}
	r.Errors, r.Warnings = problems.Errors(), problems.Warnings()
	return r, nil
}

func mods(g *game.Game) []Mod {
	list := []Mod{}
	for _, m := range g.Mods {
		mod := Mod{ID: m.ID, Version: m.Version.Original(), Dir: m.Dir, Wasm: m.Manifest.Wasm != "", Dependencies: []string{}}
		for _, dependency := range m.Dependencies {
			mod.Dependencies = append(mod.Dependencies, dependency.ID)
		}
		list = append(list, mod)
	}
	return list
}

func overrides(g *game.Game) []Override {
	list := []Override{}
	for _, kind := range g.Assets.Kinds() {
		for _, asset := range kind.All() {
			override := Override{Kind: string(kind.Noun), ID: asset.ID, Mod: asset.Mod.ID, File: asset.File}
			for earlier := asset.Replaces; earlier != nil; earlier = earlier.Replaces {
				override.Replaces = append(override.Replaces, earlier.Mod.ID)
			}
			if override.Replaces != nil {
				list = append(list, override)
			}
		}
	}
	return list
}

func writes(g *game.Game) []Write {
	list := []Write{}
	for typ := range g.World.Types() {
		write := Write{Type: typ.Name(), Role: typ.Spec().Role.String()}
		for _, mod := range g.Runtime.Mods() {
			if slices.Contains(mod.Writes, typ) {
				write.Mods = append(write.Mods, mod.ID)
			}
		}
		if write.Mods != nil {
			list = append(list, write)
		}
	}
	return list
}
