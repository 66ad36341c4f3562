// Package guest runs Wasm mods as systems of an ECS world. It is the host's side
// of package abi: it reads a module's declarations, links them by name, copies
// batches in and out, and checks every command and look-up.
//
// Features outside the ECS plug in with [HandleCommand], [HandleOne] and [HandleMany].
package guest

import (
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/sandbox"
)

// Limits bound each mod.
type Limits struct {
	ecs.Limits
	// Fuel and CommandBytes are for one tick, across the mod's systems and instances.
	Fuel, CommandBytes int64
	// Types counts those that the mod owns.
	Types int
	// A mod is quarantined once it has faulted on Faults of the last FaultWindow ticks.
	Faults      int
	FaultWindow uint64
}

// Config sets up a [Runtime].
type Config struct {
	Engine      sandbox.Engine
	CacheDir    string
	MemoryBytes int64
	Seed        uint64
	Limits      Limits
	Logger      *slog.Logger
}

// Runtime holds the mods of one world.
type Runtime struct {
	world   *ecs.World
	config  Config
	sandbox *sandbox.Runtime
	records [abi.KindLimit]record
	mods    []*Mod
	byOwner map[*ecs.Owner]*Mod
	kinds   map[string]*AssetKind

	// deadline is each mod's wall-clock time for one tick, or 0 for no limit.
	deadline time.Duration
	// heaviest is the weight of an entity that has every component but the built-in ones, and observed that of those with observers.
	heaviest, observed int
	// overruns and keeper are nil unless they are asked for.
	overruns *Overruns
	keeper   Keeper
}

// The positions of the module's exports and imports in the sandbox's configuration.
const (
	entryDeclare = iota
	entryReserve
	entryRun
)

const (
	importSubmit = iota
	importLookup
)

// NewRuntime returns a runtime with no mods. The world's host types must be defined before any mod starts.
func NewRuntime(world *ecs.World, config Config) (*Runtime, error) {
	box, err := sandbox.New(config.Engine, sandbox.Config{
		Imports: []sandbox.Import{
			importSubmit: {Module: abi.ImportModule, Name: abi.ImportSubmit, Params: 2},
			importLookup: {Module: abi.ImportModule, Name: abi.ImportLookup, Params: 6, Results: 1},
		},
		Entries:      []string{entryDeclare: abi.ExportDeclare, entryReserve: abi.ExportReserve, entryRun: abi.ExportRun},
		CheckExports: checkVersion,
		MemoryBytes:  config.MemoryBytes,
		CacheDir:     config.CacheDir,
	})
	if err != nil {
		return nil, err
	}
	rt := &Runtime{world: world, config: config, sandbox: box, byOwner: map[*ecs.Owner]*Mod{}, kinds: map[string]*AssetKind{}}
	rt.describeRecords()
	rt.handleCoreLookups()
	rt.handleTables()
	return rt, nil
}

var versionedExport = regexp.MustCompile(`^modhost_v([0-9]{1,9})_`)

func checkVersion(exports []string) error {
	version := -1
	for _, name := range exports {
		if match := versionedExport.FindStringSubmatch(name); match != nil && version != abi.Version {
			version, _ = strconv.Atoi(match[1])
		}
	}
	switch {
	case version < 0:
		return errors.New("the module is not a modhost mod: it does not export " + abi.ExportRun +
			"; build it with a modhost SDK, as `modhost new` sets up")
	case version > abi.Version:
		return fmt.Errorf("the module uses ABI version %d, and this host has version %d; upgrade modhost", version, abi.Version)
	case version < abi.Version:
		return fmt.Errorf("the module uses ABI version %d, and this host has version %d; rebuild the mod with this host's SDK", version, abi.Version)
	}
	return nil
}

// Compile checks and compiles a module. It may be called concurrently.
func (rt *Runtime) Compile(wasm []byte) (*sandbox.Module, error) { return rt.sandbox.Load(wasm) }

// Mods returns the mods that have started, in order.
func (rt *Runtime) Mods() []*Mod { return rt.mods }

// SetDeadline gives each mod this much wall-clock time a tick. With 0, only fuel bounds it.
func (rt *Runtime) SetDeadline(d time.Duration) { rt.deadline = d }

// TakeOver makes a runtime whose mods started in a draft serve the world that has
// adopted it. It has this deadline if the previous one had any.
func (rt *Runtime) TakeOver(previous *Runtime, deadline time.Duration) {
	rt.world, rt.overruns, rt.keeper = previous.world, previous.overruns, previous.keeper
	rt.allowLeeway()
	if previous.deadline > 0 {
		rt.deadline = deadline
	}
	rt.Weigh()
}

// Weigh must be called once the world runs the mods' systems, before the first tick.
func (rt *Runtime) Weigh() {
	builtins := abi.Builtins()
	for typ := range rt.world.Types() {
		if typ.Spec().Role == ecs.RoleComponent {
			// Together the built-in components pass lightEntity, but never by enough to be worth a look-up on every command.
			if !slices.ContainsFunc(builtins, func(b abi.Builtin) bool { return b.Type.Name() == typ.Name() }) {
				rt.heaviest += typ.Weight()
			}
			if typ.Handled() {
				rt.observed += typ.Weight()
			}
		}
	}
}

// RenewBudgets gives every mod what it may use in one tick. Work between ticks needs that too, whatever the last one has used.
func (rt *Runtime) RenewBudgets() {
	for _, m := range rt.mods {
		m.renew()
		m.owner.Renew()
	}
}

// ReplaceInstances makes each mod's next run start from a new instance. A mod that keeps its state in the host cannot tell.
func (rt *Runtime) ReplaceInstances() {
	for _, m := range rt.mods {
		m.closeInstances()
	}
}

// Close frees every instance and module.
func (rt *Runtime) Close() {
	for _, m := range rt.mods {
		m.closeInstances()
		m.log.flush()
	}
	rt.sandbox.Close()
}
