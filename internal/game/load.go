package game

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/living"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/shelf"
	"github.com/modhost/modhost/schema"
)

// Load loads as much of dir as it can, and records every problem with its files.
// The error is for a dir that is no folder or a save that is refused, or from one of the options' hooks.
func Load(dir string, options Options, problems *problem.List) (*Game, error) {
	g := newGame(dir, options, problems)
	g.clock, g.inputs = &clock{}, &inputs{}
	err := g.openSave()
	if err == nil {
		err = g.makeWorld()
	}
	if err == nil {
		err = g.loadMods(options.BeforeMods, options.AfterMods)
	}
	if err == nil && !problems.Failed() {
		g.Runtime.Weigh()
		err = g.resume()
	}
	if err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// LoadSound is [Load] for a game that must run: problems with its files are the error, a [problem.Error].
func LoadSound(dir string, options Options) (*Game, error) {
	var problems problem.List
	g, err := Load(dir, options, &problems)
	if err == nil && problems.Failed() {
		g.Close()
		return nil, problems.Err()
	}
	return g, err
}

func newGame(dir string, options Options, problems *problem.List) *Game {
	g := &Game{
		Config: readConfig(dir, options.ConfigFile, problems), Conditions: map[string]pack.Condition{},
		dir: dir, options: options, problems: problems, guests: map[*pack.Mod]*guest.Mod{}, names: map[schema.Asset]string{}, codes: map[string]string{},
	}
	g.Config.TickRate = cmp.Or(options.TickRate, g.Config.TickRate)
	return g
}

func (g *Game) makeWorld() (err error) {
	options := g.options
	g.World = ecs.NewWorld(ecs.Options{
		TickRate: g.Config.TickRate, Workers: options.Workers, BatchRows: options.BatchRows, AlwaysShare: options.AlwaysShare, OnLanded: options.OnLanded,
		DropRemovedFields: options.DropRemovedFields, OnFault: g.onFault,
	})
	if err := guest.DefineBuiltins(g.World); err != nil {
		return err
	}
	if err := g.World.IndexPositions(g.World.Type("Position")); err != nil {
		return err
	}
	g.Living, err = living.New(g.World, living.Config{Seed: options.Seed, Name: g.Name, Definer: g.definer})
	if err != nil {
		return err
	}
	g.Shelf = shelf.New(g.World, g.Living)
	for _, step := range []func() error{g.makeTerrain, g.makeUnloader, g.makeOnline, g.makeTravel, g.addPhases} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (g *Game) loadMods(before, after func(*Game) error) (err error) {
	g.Runtime, err = guest.NewRuntime(g.World, guest.Config{
		Engine: g.options.Engine, CacheDir: g.options.CacheDir, MemoryBytes: g.Config.Limits.MemoryBytes,
		Seed: g.options.Seed, Limits: g.Config.guestLimits(), Logger: g.options.Logger,
	})
	if err != nil {
		return err
	}
	if g.Mods, err = pack.Find(g.dir, pack.Options{Enable: g.Config.Enable, Disable: g.Config.Disable}, g.problems); err != nil {
		return err
	}
	if err := g.hook(before); err != nil {
		return err
	}
	g.Assets = pack.ReadAssets(g.Mods, g.problems)
	g.startGuests()
	if err := cmp.Or(g.hook(after), g.addOnBlock()); err != nil {
		return err
	}
	g.declareKinds()
	g.Catalogs = g.Assets.Build(g.Conditions)
	for _, id := range slices.AppendSeq(effects.BuiltInConditions(), maps.Keys(g.Conditions)) {
		g.remember(id)
	}
	g.checkAssetUses()
	g.applySettings()
	g.preparePrefabs()
	g.compileCommands()
	// A broken mod's systems are missing, so any order that names them would be reported too.
	if !slices.ContainsFunc(g.Mods, func(m *pack.Mod) bool { return m.Broken }) {
		g.reportByMod(g.World.Start())
	}
	if !g.problems.Failed() {
		g.describeForClients()
		g.serveMods()
	}
	return nil
}

// serveMods gives each feature's commands and look-ups their handlers. Package guest has those of the ECS.
func (g *Game) serveMods() {
	g.Living.Serve(g.Runtime, g.Catalogs.Tags)
	g.Land.Serve(g.Runtime)
	g.Online.Roster.Serve(g.Runtime, func(block schema.Asset) bool { return g.assetExists(pack.KindBlock, block) })
	g.serveAssets()
	g.Online.Chat.Serve(g.Runtime)
	g.serveClock()
	g.Online.Travel.Serve(g.Runtime)
}

// start sets the effects, the terrain and the clients going, once the world has any entities that were saved.
func (g *Game) start() error {
	err := cmp.Or(g.Living.Start(g.Catalogs.Effects, g.Config.effectLimits()), g.Land.Start(g.terrainContent()))
	if err == nil {
		g.serveClients()
	}
	return err
}

func (g *Game) hook(hook func(*Game) error) error {
	if hook == nil {
		return nil
	}
	return hook(g)
}

// reportByMod puts each line of an error from the world with the first mod whose system or type it names.
func (g *Game) reportByMod(err error) {
	if err == nil {
		return
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		at, first := problem.Place{File: g.dir}, len(line)
		for _, mod := range g.Mods {
			if i := strings.Index(line, mod.ID+"/"); i >= 0 && i < first {
				at, first = wasmPlace(mod), i
			}
		}
		g.problems.Errorf(at, "%s", line)
	}
}
