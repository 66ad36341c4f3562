package guest

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/modhost/modhost/internal/sandbox"
)

const (
	// wastedBudgets is how many ticks' worth of budget a mod's failed runs may burn in one tick.
	wastedBudgets = 4
	// smallestShare is the least part of the budget that a retry gets, and the most that a new instance is taken to cost.
	smallestShare = 32
	// fuelPerInstance is what making one costs, besides its memory and its initialisers.
	fuelPerInstance = 200_000
)

var (
	// errNothingLeft is not held against a mod: the faults that led to it were.
	errNothingLeft = Excuse(errors.New("was skipped, as the mod's earlier faults have used up this tick's budget"))
	errOutOfFuel   = errors.New("ran out of fuel")
)

// allowance is one tick's worth of something. Failed runs are counted apart from
// those that land, so that one system's endless loop does not starve the mod's others.
type allowance struct{ spent, wasted atomic.Int64 }

func (a *allowance) available(limit int64, share float64) int64 {
	left := min(limit-a.spent.Load(), wastedBudgets*limit-a.wasted.Load())
	if share < 1 {
		// Retries get ever less, so that finding one endless event costs about two budgets.
		left = min(left, int64(float64(limit)*max(share, 1.0/smallestShare)))
	}
	return left
}

func (a *allowance) renew() {
	// Stores are slow next to loads, and most allowances go unused.
	if a.spent.Load() != 0 {
		a.spent.Store(0)
	}
	if a.wasted.Load() != 0 {
		a.wasted.Store(0)
	}
}

type budgets struct {
	fuel, time, commandBytes allowance
	// answered counts the fuel of the batches of others' events and of conditions that the mod got through.
	answered allowance
}

func (b *budgets) renew() {
	b.fuel.renew()
	b.time.renew()
	b.commandBytes.renew()
	b.answered.renew()
}

// Fuel returns what the mod's runs that landed have burnt in this tick.
func (m *Mod) Fuel() int64 { return m.fuel.spent.Load() }

// MemoryBytes returns the memory of the mod's largest instance, between ticks.
func (m *Mod) MemoryBytes() (largest int) {
	for _, c := range m.idle {
		largest = max(largest, len(c.instance.Memory()))
	}
	return largest
}

// Elapsed returns the wall-clock time that the mod has run in this tick. It is measured only while there is a deadline.
func (m *Mod) Elapsed() time.Duration {
	return time.Duration(m.time.spent.Load() + m.time.wasted.Load())
}

// grant is what one run may use.
type grant struct {
	sandbox.Budget
	commandBytes int64
	began        time.Time
}

func (m *Mod) grant(share float64) (g grant, ok bool) {
	limits, deadline := &m.rt.config.Limits, int64(m.rt.deadline)
	g.Fuel = m.fuel.available(limits.Fuel, share)
	g.commandBytes = m.commandBytes.available(limits.CommandBytes, 1)
	ok = m.fuel.wasted.Load() < wastedBudgets*limits.Fuel
	if deadline > 0 {
		g.began = time.Now()
		g.Deadline = g.began.Add(time.Duration(m.time.available(deadline, share)))
		ok = ok && m.time.wasted.Load() < wastedBudgets*deadline
	}
	return g, ok
}

// settle books what a run used, and returns why it failed, if it did. Runs side
// by side each start with all that is left, so the sum is checked here.
func (m *Mod) settle(g grant, fuelLeft, bytes int64, err error) error {
	limits := &m.rt.config.Limits
	fuel, elapsed := g.Fuel-max(fuelLeft, 0), int64(0)
	if !g.began.IsZero() {
		elapsed = int64(time.Since(g.began))
	}
	switch {
	case err != nil:
	case !m.fuel.spend(fuel, limits.Fuel):
		err = errOutOfFuel
	case !m.commandBytes.spend(bytes, limits.CommandBytes):
		err = m.tooManyCommands()
	default:
		m.time.spend(elapsed, 1<<62)
		return nil
	}
	m.fuel.wasted.Add(fuel)
	m.time.wasted.Add(elapsed)
	return err
}

// spend takes the amount, unless that would pass the limit.
func (a *allowance) spend(amount, limit int64) bool {
	if amount == 0 || a.spent.Add(amount) <= limit {
		return true
	}
	a.spent.Add(-amount)
	return false
}

func (m *Mod) tooManyCommands() error {
	return commandOverflow{fmt.Errorf("gave more than %d bytes of commands in one tick; spread the work over ticks, or raise the limit CommandBytes", m.rt.config.Limits.CommandBytes)}
}

type commandOverflow struct{ error }
