// Package game loads a mods directory into a world, and runs its tick. Package
// host is its public face; `check` and `test` also use its parts.
//
//   - tick.go has the order of a tick, load.go that of loading, and parts.go that of a save.
//   - input.go is the way in for all that changes a world from outside the tick.
//   - reload.go swaps other mods in.
//   - The files that are named after a feature each wire it to those.
package game

import (
	"fmt"
	"log/slog"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/land"
	"github.com/modhost/modhost/internal/living"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/shelf"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// Options are what a configuration file does not hold.
type Options struct {
	Engine sandbox.Engine
	Logger *slog.Logger
	Seed   uint64
	// RandomSeed draws one for a new world if Seed is 0.
	RandomSeed bool
	// ConfigFile defaults to ConfigName in the mods directory. TickRate overrides the file's.
	ConfigFile string
	TickRate   int
	// Workers, BatchRows and AlwaysShare are those of [ecs.Options].
	Workers, BatchRows int
	AlwaysShare        bool
	// DropRemovedFields is that of [ecs.Options].
	DropRemovedFields bool
	// Save is the folder of the world's save. Without one, StartFrom may name a save's folder or file, of which the world uses a copy.
	Save, StartFrom string
	// CacheDir keeps compiled code, unless it is "".
	CacheDir string
	OnFault  func(guest.Fault)
	// OnLanded is that of [ecs.Options].
	OnLanded func(system string)
	// BeforeMods and AfterMods may add types, systems and Conditions.
	BeforeMods, AfterMods func(*Game) error
}

// Game is a world with its mods. It can run only if loading recorded no error.
type Game struct {
	Config   Config
	World    *ecs.World
	Living   *living.Binding
	Shelf    *shelf.Shelf
	Land     *land.Binding
	Terrain  *terrain.World
	Online   *Online
	Saves    *Saves
	Runtime  *guest.Runtime
	Assets   *pack.Assets
	Catalogs *pack.Catalogs
	// Mods are in load order.
	Mods []*pack.Mod
	// Conditions are those that mods and the embedder supply, by id.
	Conditions map[string]pack.Condition
	// Migrations say how a save had to change to fit these mods.
	Migrations []string

	content                *netsync.Content
	dir                    string
	options                Options
	problems               *problem.List
	unloader               *shelf.Unloader
	clock                  *clock
	inputs                 *inputs
	guests                 map[*pack.Mod]*guest.Mod
	prefabs, formerPrefabs map[schema.Asset]*ecs.Bundle
	// names holds the ids that no file does: those of mods and conditions, and what mods' code names.
	names map[schema.Asset]string
	// codes holds the SHA-256 of each mod's Wasm, by its id.
	codes map[string]string
}

// Hash sums up the world's whole state. The wall clock is an input, so it counts only through what mods have made of it.
func (g *Game) Hash() string {
	return fmt.Sprintf("%016x", g.World.Hash()+g.Living.Engine.Hash()+g.Shelf.Hash()+g.Terrain.Hash()+g.Online.Roster.Hash()+g.Online.Chat.Ledger.Hash()+g.Online.Travel.Hash())
}

// Guest returns the running side of a mod, or nil if it has no Wasm.
func (g *Game) Guest(mod *pack.Mod) *guest.Mod { return g.guests[mod] }

// Close frees the mods' instances and code, and lets go of the save. It saves nothing.
func (g *Game) Close() {
	if g.Saves != nil {
		g.Saves.close()
	}
	if g.Runtime != nil {
		g.Runtime.Close()
	}
}

// Options returns those that the game was loaded with.
func (g *Game) Options() Options { return g.options }

// Seed returns the world's seed, which is that of its save.
func (g *Game) Seed() uint64 { return g.options.Seed }
