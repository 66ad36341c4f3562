package guest

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/schema"
)

// Identity is what a mod's manifest says of it.
type Identity struct {
	ID string
	// Code is the SHA-256 of its Wasm.
	Code string
	// Dependencies are the ids of the loaded mods that it names; Absent, of the optional ones that are not loaded.
	Dependencies, Absent []string
	// Loaded reports whether any mod has this id.
	Loaded func(id string) bool
}

// Mod is a module whose types and systems are in the world.
type Mod struct {
	Identity
	// What the host has yet to connect to files.
	Conditions []*Condition
	Kinds      []*AssetKind
	Assets     []AssetUse
	Settings   []*ecs.Type
	// Writes lists the types that its systems write as columns or resources.
	Writes []*ecs.Type

	rt     *Runtime
	module *sandbox.Module
	owner  *ecs.Owner
	source schema.Asset
	log    *modLog
	// These are indexed by the module's own numbers, so each starts with a placeholder.
	types   []linkedType
	filters []*ecs.Query
	bundles []*ecs.Bundle
	// tables has no placeholder.
	tables []linkedTable
	// typeShapes is for captures.
	typeShapes []uint64
	// residences counts its systems' residents.
	residences int

	budgets
	strikes []strike

	idleLock sync.Mutex
	idle     []*Call
}

// Condition is an apply-condition that a mod supplies.
type Condition struct {
	ID     string
	Params *schema.Schema
	// Question is what to give [ecs.World.Ask].
	Question *ecs.Type
}

// AssetKind is a kind of asset that a mod declares.
type AssetKind struct {
	Name, Folder string
	Schema       *schema.Schema
	// Rows is for the host to fill in.
	Rows map[schema.Asset][]byte
}

// Start runs a module's initialisers, and adds what it declares to the world.
// After an error, the world is fit only for finding more errors.
func (rt *Runtime) Start(id Identity, module *sandbox.Module) (*Mod, error) {
	m := &Mod{Identity: id, rt: rt, module: module, source: schema.AssetOf(id.ID), log: rt.newModLog(id.ID)}
	var err error
	if m.owner, err = rt.world.NewOwner(id.ID, rt.config.Limits.Limits, m.mayWrite); err != nil {
		return nil, err
	}
	rt.mods, rt.byOwner[m.owner] = append(rt.mods, m), m

	d := &declarations{counts: map[abi.Kind]int{}}
	call, err := m.instantiate(d)
	if err != nil {
		return nil, fmt.Errorf("while starting, it %s", describe(err).oneLine())
	}
	m.release(call)
	return m, m.link(d)
}

func (m *Mod) link(d *declarations) error {
	m.typeShapes = d.typeShapes()
	if err := m.linkTypes(d); err != nil {
		return err
	}
	if err := errors.Join(m.linkFilters(d), m.linkBundles(d)); err != nil {
		return err
	}
	return m.linkSystems(d)
}

// Quarantined reports whether the mod's systems have been stopped for faulting.
func (m *Mod) Quarantined() bool { return m.owner.Disabled() }

// instantiate makes an instance. Only the first one's declarations are kept, so d is nil for the rest.
func (m *Mod) instantiate(d *declarations) (*Call, error) {
	c := &Call{mod: m, declarations: d, phase: starting}
	budget := sandbox.Budget{Fuel: m.rt.config.Limits.Fuel}
	if m.rt.deadline > 0 {
		budget.Deadline = time.Now().Add(m.rt.deadline)
	}
	burnt, err := c.start(budget)
	m.fuel.wasted.Add(burnt)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// start gives the call its instance, and returns what that cost.
func (c *Call) start(budget sandbox.Budget) (fuel int64, err error) {
	instance, err := c.mod.module.Instantiate(c, c.mod.seed(), budget)
	if err != nil {
		return budget.Fuel, err
	}
	c.instance, c.phase = instance, declaring
	_, left, err := instance.Call(entryDeclare, 0, sandbox.Budget{Fuel: instance.FuelLeft(), Deadline: budget.Deadline})
	fuel = budget.Fuel - left + min(fuelPerInstance+int64(len(instance.Memory()))/4, budget.Fuel/smallestShare)
	if c.declarations, c.phase = nil, starting; err != nil {
		instance.Close()
	}
	return fuel, err
}

func (m *Mod) seed() uint64 { return m.rt.config.Seed ^ uint64(m.source) }

// acquire returns an instance that nothing else is using. A mod has as many as have run at once.
func (m *Mod) acquire() (*Call, error) {
	m.idleLock.Lock()
	if last := len(m.idle) - 1; last >= 0 {
		c := m.idle[last]
		m.idle = m.idle[:last]
		m.idleLock.Unlock()
		return c, nil
	}
	m.idleLock.Unlock()
	return m.instantiate(nil)
}

func (m *Mod) release(c *Call) {
	m.idleLock.Lock()
	m.idle = append(m.idle, c)
	m.idleLock.Unlock()
}

func (m *Mod) closeInstances() {
	for _, c := range m.idle {
		c.instance.Close()
	}
	m.idle = nil
}
