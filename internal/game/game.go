// Package game loads a mods directory into a world, and runs its tick. Package
// host is its public face; `check` and `test` also use its parts.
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
	guests                 map[*pack.Mod]*guest.Mod
	prefabs, formerPrefabs map[schema.Asset]*ecs.Bundle
	// names holds the ids that no file does: those of mods and conditions, and what mods' code names.
	names map[schema.Asset]string
	// codes holds the SHA-256 of each mod's Wasm, by its id.
	codes map[string]string
}

// Step runs one tick: systems, then the phases of effects and of synchronisation.
func (g *Game) Step() {
	g.Runtime.BeginTick()
	g.Living.Settle()
	g.Land.BeginTick()
	g.unloader.BeginTick()
	g.takeInput()
	g.Living.Engine.BeginTick()
	g.World.Step()
	g.witnessStep()
}

// Hash sums up the world's whole state. The wall clock is an input, so it counts only through what mods have made of it.
func (g *Game) Hash() string {
	return fmt.Sprintf("%016x", g.World.Hash()+g.Living.Engine.Hash()+g.Shelf.Hash()+g.Terrain.Hash()+g.Online.Roster.Hash()+g.Online.Chat.Ledger.Hash()+g.Online.Travel.Hash())
}

// Name returns the id behind a reference, or "".
func (g *Game) Name(asset schema.Asset) string {
	if name := g.Assets.Name(asset); name != "" {
		return name
	}
	if name := g.names[asset]; name != "" {
		return name
	}
	if tag := g.Catalogs.Registry.Find(asset); tag != 0 {
		return g.Catalogs.Registry.Name(tag)
	}
	return ""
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
