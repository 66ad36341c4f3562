// Package inspector shows a running world to its operator, and lets them change it: a page in static, and the
// JSON API that the page and `modhost ctl` share. docs/inspector.md is its manual.
//
// A read copies what it needs between two ticks, in pieces if that is much, and is made into JSON off the tick.
// Systems are timed and traffic is counted only for a few seconds after someone has asked; see watch.go.
package inspector

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/problem"
)

// Host is what an inspector needs of a running world.
type Host struct {
	Game   *game.Game
	Logger *slog.Logger
	// Read and Change run work between ticks, and fail if the host is closed.
	Read, Change func(work func()) error
	// Step runs a tick. Call it within Change.
	Step func()
	// Faults returns the latest faults, and how many there have been. Call it within Read.
	Faults       func() (recent []guest.Fault, total int)
	Paused       *atomic.Bool
	Saves        bool
	SavesFailing func() bool
	Reload       func() error
	Save         func() (game.Saved, error)
	Command      func(line string) ([]string, error)
}

// Inspector serves one world. It may be made before that has loaded, and then shows only problems and logs.
type Inspector struct {
	secret string
	host   atomic.Pointer[Host]
	logs   logBook

	lock     sync.Mutex
	problems Problems
	loads    int

	// These belong to the tick.
	lag     lagWatch
	traffic trafficWatch
}

// New returns an inspector with a secret of its own.
func New() *Inspector { return &Inspector{secret: rand.Text()} }

// Secret is what every call of the API must show.
func (in *Inspector) Secret() string { return in.secret }

// Attach gives the inspector its world, once the mods have loaded.
func (in *Inspector) Attach(h Host) { in.host.Store(&h) }

// Problems tells why the mods last failed to build or load. It is empty once they have loaded.
type Problems struct {
	Time   time.Time `json:",omitzero"`
	Errors []problem.Problem
	// Output is what the compilers that failed printed.
	Output string `json:",omitempty"`
}

// Loaded notes the outcome of building or loading the mods, with what any compilers that failed printed.
func (in *Inspector) Loaded(err error, output string) {
	in.lock.Lock()
	defer in.lock.Unlock()
	if in.problems = (Problems{}); err == nil {
		in.loads++
	} else {
		in.problems = Problems{Time: time.Now(), Errors: problem.Of(err), Output: output}
	}
}

// ProblemReport is what has gone wrong with the mods.
type ProblemReport struct {
	Problems
	// Faults are the latest, oldest first, of TotalFaults.
	Faults      []guest.Fault
	TotalFaults int
	Quarantined []string
}

// shownFaults bounds a [ProblemReport].
const shownFaults = 200

func (in *Inspector) report(struct{}) (report ProblemReport, err error) {
	in.lock.Lock()
	report.Problems = in.problems
	in.lock.Unlock()
	err = in.read(func(g *game.Game) error {
		recent, total := in.host.Load().Faults()
		report.Faults, report.TotalFaults = slices.Clone(last(recent, shownFaults)), total
		report.Quarantined = quarantined(g)
		return nil
	})
	return report, unlessNoWorld(err)
}

func quarantined(g *game.Game) (ids []string) {
	for _, mod := range g.Runtime.Mods() {
		if mod.Quarantined() {
			ids = append(ids, mod.ID)
		}
	}
	return ids
}

var errNoWorld = errors.New("no world is running, as the mods have not loaded")

func unlessNoWorld(err error) error {
	if errors.Is(err, errNoWorld) {
		return nil
	}
	return err
}

// read runs look between ticks. It must be brief, and what it keeps must not change with the world.
func (in *Inspector) read(look func(*game.Game) error) (err error) {
	h := in.host.Load()
	if h == nil {
		return errNoWorld
	}
	closed := h.Read(func() { err = look(h.Game) })
	return errors.Join(closed, err)
}
