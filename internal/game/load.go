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
	"github.com/modhost/modhost/schema"
)

// Load loads as much of dir as it can, and records every problem with its files.
// The error is for a dir that is no folder, or from one of the options' hooks.
func Load(dir string, options Options, problems *problem.List) (*Game, error) {
	g := &Game{
		Config: readConfig(dir, options.ConfigFile, problems), Conditions: map[string]pack.Condition{}, problems: problems,
		guests: map[*pack.Mod]*guest.Mod{}, names: map[schema.Asset]string{},
	}
	g.Config.TickRate = cmp.Or(options.TickRate, g.Config.TickRate)
	var err error
	if g.Mods, err = pack.Find(dir, pack.Options{Enable: g.Config.Enable, Disable: g.Config.Disable}, problems); err != nil {
		return nil, err
	}
	if err := g.makeWorld(options); err != nil {
		return nil, err
	}
	if err := g.loadMods(dir, options); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

func (g *Game) makeWorld(options Options) (err error) {
	g.World = ecs.NewWorld(ecs.Options{
		TickRate: g.Config.TickRate, Workers: options.Workers, BatchRows: options.BatchRows, OnLanded: options.OnLanded,
		OnFault: func(f ecs.Fault) {
			if fault := g.Runtime.Blame(f); options.OnFault != nil {
				options.OnFault(fault)
			}
		},
	})
	if err := guest.DefineBuiltins(g.World); err != nil {
		return err
	}
	if err := g.World.IndexPositions(g.World.Type("Position")); err != nil {
		return err
	}
	g.Living, err = living.New(g.World, living.Config{
		TickRate: g.Config.TickRate, Seed: options.Seed, Name: g.Name, Definer: g.definer,
		MaxEntries: g.Config.Limits.Effects, MaxLoad: uint64(g.Config.Limits.EffectHits),
	})
	if err != nil {
		return err
	}
	g.Runtime, err = guest.NewRuntime(g.World, guest.Config{
		Engine: options.Engine, CacheDir: options.CacheDir, MemoryBytes: g.Config.Limits.MemoryBytes,
		Seed: options.Seed, Limits: g.Config.guestLimits(), Logger: options.Logger,
	})
	return err
}

func (g *Game) loadMods(dir string, options Options) error {
	if err := g.hook(options.BeforeMods); err != nil {
		return err
	}
	g.Assets = pack.ReadAssets(g.Mods, g.problems)
	g.startGuests()
	if err := g.hook(options.AfterMods); err != nil {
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
	if slices.ContainsFunc(g.Mods, func(m *pack.Mod) bool { return m.Broken }) {
		return nil // its systems are missing, so any order that names them would be reported too
	}
	if err := g.World.Start(); err != nil {
		g.reportOrder(dir, err)
	}
	if g.problems.Failed() {
		return nil
	}
	g.Living.Serve(g.Runtime, g.Catalogs.Tags)
	g.serveAssets()
	return g.Living.Start(g.Catalogs.Effects)
}

func (g *Game) hook(hook func(*Game) error) error {
	if hook == nil {
		return nil
	}
	return hook(g)
}

// reportOrder puts each line of an ordering error with the first mod that it names.
func (g *Game) reportOrder(dir string, err error) {
	for line := range strings.SplitSeq(err.Error(), "\n") {
		at, first := problem.Place{File: dir}, len(line)
		for _, mod := range g.Mods {
			if i := strings.Index(line, `"`+mod.ID+"/"); i >= 0 && i < first {
				at, first = wasmPlace(mod), i
			}
		}
		g.problems.Errorf(at, "%s", line)
	}
}

func (g *Game) remember(id string) { g.names[schema.AssetOf(id)] = id }

func (g *Game) definer(id string, isCondition bool) string {
	if isCondition {
		if mod := g.Conditions[id].Mod; mod != nil {
			return mod.ID
		}
		return ""
	}
	if asset := g.Assets.Kind(pack.KindEffect).Get(id); asset != nil {
		return asset.Mod.ID
	}
	return ""
}
