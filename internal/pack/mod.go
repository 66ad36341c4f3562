// Package pack loads mods from folders and zips: manifests, load order, assets and language files.
//
// Loading goes in steps. Each records its problems in a [problem.List] and
// carries on, so that one run lists them all.
//
//  1. [Find] reads manifests and returns the mods in load order.
//  2. [ReadAssets] reads their assets, after those of the built-in pack.
//  3. The host starts each mod's Wasm ([Mod.ReadWasm]), and learns its kinds of asset and its conditions.
//  4. [Assets.Declare] loads those kinds.
//  5. [Assets.Build] checks every asset and makes the catalogs.
package pack

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

// maxWasmSize is the limit on a mod's Wasm file.
const maxWasmSize = 64 << 20

// Mod is one mod.
type Mod struct {
	// ID is Group:Name.
	ID      string
	Version *semver.Version
	// Dir is the folder, or the zip, as the user would type it.
	Dir string
	// Zipped mods are never built, so their Manifest has no Build.
	Zipped bool
	// FS holds the mod's files. No path or link leads out of it.
	FS fs.FS
	// Manifest has its fallbacks filled in, and Wasm as a clean path within FS.
	Manifest Manifest
	// Dependencies are the loaded mods that this one names, optional ones included, by id.
	Dependencies []*Mod
	// Absent lists the optional dependencies that are not loaded.
	Absent []string
	// Broken means that an error is on record which leaves the mod without its
	// manifest, its Wasm or a dependency. The host sets it if the Wasm does not start.
	Broken bool

	manifest  *jsonc.Node // nil if unreadable
	problems  problem.List
	relations map[string][]relation // by manifest key
	ancestors map[*Mod]bool
	// namedByFolder says that the manifest lacks part of the id.
	namedByFolder bool
	folderName    string
}

func (m *Mod) String() string { return m.ID + " " + m.Version.Original() }

// Path returns the file name of FS as the user would type it.
func (m *Mod) Path(name string) string { return filepath.Join(m.Dir, filepath.FromSlash(name)) }

// Place returns where the manifest has this path of keys, or the nearest place to it.
func (m *Mod) Place(keys ...string) problem.Place {
	if m.manifest == nil {
		return problem.Place{File: m.Path(manifestName)}
	}
	return m.manifest.Nearest(keys...).Place
}

// DependsOn reports whether m depends on other, directly or through other mods.
func (m *Mod) DependsOn(other *Mod) bool { return m.allDependencies()[other] }

func (m *Mod) allDependencies() map[*Mod]bool {
	if m.ancestors == nil {
		m.ancestors = map[*Mod]bool{}
		for queue := slices.Clone(m.Dependencies); len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !m.ancestors[next] {
				m.ancestors[next] = true
				queue = append(queue, next.Dependencies...)
			}
		}
	}
	return m.ancestors
}

// Incomplete reports whether m, or a mod that it depends on, is Broken. Names that
// such a mod cannot find follow from that first error, and are not reported.
func (m *Mod) Incomplete() bool {
	for dependency := range m.allDependencies() {
		if dependency.Broken {
			return true
		}
	}
	return m.Broken
}

// ReadWasm returns the mod's Wasm, or nil if it has none. If the file cannot be
// read, it records an error and marks the mod Broken.
func (m *Mod) ReadWasm(problems *problem.List) []byte {
	if m.Manifest.Wasm == "" {
		return nil
	}
	wasm, err := jsonc.ReadBytes(m.FS, m.Manifest.Wasm, maxWasmSize)
	switch {
	case err == nil:
		return wasm
	case m.Zipped:
		problems.Errorf(m.Place("Wasm"), "cannot read %s: %v; make the zip again with `modhost pack`", m.Path(m.Manifest.Wasm), err)
	case errors.Is(err, fs.ErrNotExist):
		problems.Errorf(m.Place("Wasm"), "%s does not exist; run `modhost build %s`", m.Path(m.Manifest.Wasm), m.Dir)
	default:
		problems.Errorf(m.Place("Wasm"), "cannot read %s: %v; Wasm must name a file inside the mod's folder", m.Path(m.Manifest.Wasm), err)
	}
	m.Broken = true
	return nil
}
