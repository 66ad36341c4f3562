package host

import (
	"cmp"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/gate"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/metrics"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/replay"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/tags"
)

type (
	// Engine runs WebAssembly.
	Engine = sandbox.Engine
	// Fault tells of a system's run whose work was dropped. Its fields are Mod,
	// System, Tick, Error, Stack, Quarantined and File.
	Fault = guest.Fault
	// Problem is a mistake in a file. Its fields are File, Line and Message.
	Problem = problem.Problem
	// Problems is the error of [Open] for mods that cannot be loaded: a list of [Problem].
	Problems = problem.Error
)

// Wazero returns the engine that needs no cgo.
func Wazero() Engine { return sandbox.Wazero() }

// Options configure a [Host]. The zero value is ready to use.
type Options struct {
	// Engine defaults to [Wazero].
	Engine Engine
	// Seed decides all randomness. A saved world keeps its own: 0 accepts that, and another seed is an error.
	Seed uint64
	// RandomSeed gives a new world whose Seed is 0 a random one, which its save and recordings keep.
	// Set it for a world that is served: players who can guess the seed know its terrain and its luck in advance.
	RandomSeed bool
	// Workers is how many systems may run at once. The default is GOMAXPROCS. Results do not depend on it.
	Workers int
	// BatchRows is the most rows that a mod gets in one call. Leave it 0 except in tests.
	BatchRows int
	// ConfigFile holds the tick rate, limits and mods' settings. The default is
	// modhost.json in the mods directory, if it exists.
	ConfigFile string
	// Save is a folder in which the world is saved: at intervals during [Host.Run], and by [Host.Save]
	// and [Host.Close]. It is created if it is missing, and a world in it is resumed. With "", nothing is saved.
	Save string
	// StartFrom, where there is no Save, makes a throwaway world go on from a save's folder or file, which is only read.
	StartFrom string
	// FaultDir is a folder for a few files, each of which reproduces a fault with `modhost replay`. With "", there are none.
	FaultDir string
	// CacheDir keeps compiled code between runs. The default is the user's own cache folder.
	CacheDir string
	// DropRemovedFields is for throwaway worlds: a reload drops the values of a field
	// that a mod has removed. Otherwise it is refused unless the mod declares it.
	DropRemovedFields bool
	// Logger gets warnings, faults, status lines and mods' output. The default is [slog.Default].
	Logger *slog.Logger
	// OnFault hears of each fault, on the goroutine that runs the tick.
	OnFault func(Fault)

	// Authenticate says who each client is. By default, whoever has the same secret is the same player.
	Authenticate Authenticator
	// PublicMetrics serves /metrics to other machines. By default they need [Host.InspectorSecret].
	PublicMetrics bool
	// Inspector may be one that is already being served, to show why the mods do not load. The default is a new one.
	Inspector *Inspector

	// Setup adds the program's own types, systems and conditions before any mod
	// loads. Mods see a type of plain data as "host/Name".
	Setup func(*Host) error
	// Link is called once the mods have loaded, to add systems that use their types.
	Link func(*Host) error

	onLanded func(system string)
}

// Host is a world with its mods. Step, Run, Reload, Save and [Host.Between] may be
// called from different goroutines; its other methods, and the world, are not safe for concurrent use.
type Host struct {
	// The built-in components; see package abi. For the other built-in types and
	// those of mods, use [ecs.ComponentOf] and [ecs.EventOf].
	Position ecs.Component[abi.Position]
	Velocity ecs.Component[abi.Velocity]
	Living   ecs.Component[abi.Living]
	Dead     ecs.Component[abi.Dead]

	// ticking is held during a tick, and reloading throughout a reload.
	ticking, reloading sync.Mutex
	closed             atomic.Bool
	// torn is set while a tick or other work is under way, and so stays set if that panics.
	torn bool

	game   *game.Game
	world  *ecs.World
	saves  *game.Saves
	saving bool
	// rights is the hash of the ledger when it was loaded, or last asked for a save.
	rights uint64
	online *game.Online
	gate   *gate.Gate
	logger *slog.Logger
	faults faultLog
	// recorder is guarded by reloading.
	recorder *replay.Recorder
	keeper   *replay.Keeper

	inspector     *Inspector
	metrics       *metrics.Metrics
	publicMetrics bool
	// paused keeps Run from ticking.
	paused atomic.Bool
}

// Open loads dir, which is a mods directory or one mod. It builds nothing. If
// anything is wrong with the mods, the error is a [Problems] that lists it all.
func Open(dir string, options Options) (*Host, error) {
	h := &Host{inspector: cmp.Or(options.Inspector, NewInspector()), metrics: metrics.New(), publicMetrics: options.PublicMetrics, saving: options.Save != ""}
	h.logger = h.inspector.Tee(cmp.Or(options.Logger, slog.Default()))
	h.faults = newFaultLog(h.logger, options.OnFault)
	var problems problem.List
	g, err := game.Load(dir, game.Options{
		Engine: cmp.Or(options.Engine, Wazero()), Logger: h.logger, Seed: options.Seed, RandomSeed: options.RandomSeed, ConfigFile: options.ConfigFile,
		Workers: options.Workers, BatchRows: options.BatchRows, CacheDir: cmp.Or(options.CacheDir, sandbox.DefaultCacheDir()),
		DropRemovedFields: options.DropRemovedFields, Save: options.Save, StartFrom: options.StartFrom,
		OnFault:    func(f Fault) { h.faults.record(f); h.metrics.Faulted(f) },
		OnLanded:   options.onLanded,
		BeforeMods: func(g *game.Game) error { return errors.Join(h.attach(g, options), h.call(options.Setup)) },
		AfterMods:  func(*game.Game) error { return h.callIfLoaded(options.Link, &problems) },
	}, &problems)
	if err != nil {
		return nil, err
	}
	if err := h.report(&problems); err != nil {
		g.Close()
		return nil, err
	}
	h.rights = h.online.Chat.Ledger.Hash()
	h.keepFaults(options.FaultDir)
	h.logResumed()
	h.attachInspector()
	return h, nil
}

func (h *Host) report(problems *problem.List) error {
	for _, warning := range problems.Warnings() {
		h.logger.Warn(warning.String())
	}
	return problems.Err()
}

func (h *Host) attach(g *game.Game, options Options) error {
	h.game, h.world, h.Living, h.Dead = g, g.World, g.Living.Living, g.Living.Dead
	h.saves = g.Saves
	h.openGate(options.Authenticate)
	return errors.Join(h.Position.Bind(g.World), h.Velocity.Bind(g.World))
}

func (h *Host) call(hook func(*Host) error) error {
	if hook == nil {
		return nil
	}
	return hook(h)
}

// callIfLoaded skips a hook that would only fail for want of a mod, and hide why.
func (h *Host) callIfLoaded(hook func(*Host) error, problems *problem.List) error {
	if problems.Failed() {
		return nil
	}
	return h.call(hook)
}

// Close disconnects the clients, saves the world if [Options.Save] is set, and frees the mods' instances and code.
func (h *Host) Close() {
	if err := h.SaveAndClose(); err != nil {
		h.logger.Error(err.Error())
	}
}

// Between runs work while no tick runs and no reload is being swapped in. Use it to
// touch the world while another goroutine is in [Host.Run] or [Host.Reload]. Work
// must not call Step, Run, Reload, Save or Between.
func (h *Host) Between(work func()) {
	h.ticking.Lock()
	defer h.ticking.Unlock()
	torn := h.torn
	h.torn = true
	work()
	h.torn = torn
}

// Settle delivers the events that direct changes to the world or the engine have
// caused, and marks the dead. Otherwise the next tick does.
func (h *Host) Settle() {
	_ = game.Settle.Apply(h.game, struct{}{}) // it never fails
}

// Seed returns the world's, which may be that of its save, or a random one. Keep it from players.
func (h *Host) Seed() uint64 { return h.game.Seed() }

// Hash sums up the world's whole state. The same mods, seed and inputs give the same hash.
func (h *Host) Hash() string { return h.game.Hash() }

// World returns the entities and systems.
func (h *Host) World() *ecs.World { return h.world }

// Tags returns the assets by tag, and the groups and patterns, once [Open] has returned. A reload replaces them.
func (h *Host) Tags() *tags.Catalog { return h.game.Catalogs.Tags }

// Prefab returns the bundle for the prefab with this id, or nil, once [Open] has returned.
func (h *Host) Prefab(id string) *ecs.Bundle { return h.game.Prefab(id) }
