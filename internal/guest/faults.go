package guest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/schema"
)

// Fault tells of a system's run whose work was dropped.
type Fault struct {
	// Mod is empty for the host's own systems.
	Mod    string
	System string
	Tick   uint64
	// Error says what the system did, such as "ran out of fuel".
	Error string
	// Stack lists the mod's functions, innermost first.
	Stack []string `json:",omitempty"`
	// Quarantined says that this fault was one too many: the mod's systems no longer run.
	Quarantined bool `json:",omitempty"`
	// File reproduces the call, or an earlier one that faulted in the same place. It is "" if none was kept.
	File string `json:",omitempty"`
}

func (f Fault) String() string {
	what, advice, _ := strings.Cut(f.Error, "; ")
	text := fmt.Sprintf("system %q %s on tick %d; its changes were dropped", f.System, what, f.Tick)
	if f.Mod != "" {
		text = f.Mod + ": " + text
	}
	if advice != "" {
		text += "; " + advice
	}
	for _, frame := range f.Stack {
		text += "\n    at " + frame
	}
	if f.File != "" {
		text += "\n    to run it again: modhost replay " + f.File + " MOD"
	}
	return text
}

// strike is a fault that counts towards quarantine.
type strike struct {
	tick    uint64
	culprit ecs.Entity
}

// Blame describes one of the world's faults, and quarantines a mod that has had too many.
func (rt *Runtime) Blame(f ecs.Fault) Fault {
	fault := describe(f.Err)
	fault.System, fault.Tick = f.System, f.Tick
	m := rt.byOwner[f.Owner]
	if m == nil {
		return fault
	}
	fault.Mod, fault.System = m.ID, strings.TrimPrefix(f.System, m.qualify(""))
	if !m.Quarantined() && !m.excused(f.Err) && m.strike(f) {
		m.owner.Disable()
		m.closeInstances()
		fault.Quarantined = true
	}
	return fault
}

type excuse struct{ error }

func (e excuse) Unwrap() error { return e.error }

// Excuse marks an error that other mods can cause, so that its fault does not count towards quarantine.
func Excuse(err error) error { return excuse{err} }

func (m *Mod) excused(err error) bool {
	if _, marked := errors.AsType[excuse](err); marked || errors.Is(err, ecs.ErrStorage) || errors.Is(err, ecs.ErrOverworked) {
		return true
	}
	// A mod that has answered a flood of events or conditions is not to blame for running dry.
	crash, _ := errors.AsType[*sandbox.Fault](err)
	dry := errors.Is(err, errOutOfFuel) || crash != nil && crash.Reason == sandbox.OutOfFuel
	return dry && m.answered.spent.Load() >= m.rt.config.Limits.Fuel/2
}

// anyPlayer stands for every player as a culprit, since anyone can make as many as they like.
const anyPlayer = schema.ProvisionalBit

func (rt *Runtime) culprit(f ecs.Fault) ecs.Entity {
	if f.Subject != nil && f.Subject.Schema().FromClients || rt.world.Has(f.Culprit, rt.world.Type("Account")) {
		return anyPlayer
	}
	return f.Culprit
}

// strike counts a tick once, and an entity whose events fault once, so that
// neither one bad moment nor the players can get a mod quarantined.
func (m *Mod) strike(f ecs.Fault) (out bool) {
	f.Culprit = m.rt.culprit(f)
	limits := &m.rt.config.Limits
	m.strikes = slices.DeleteFunc(m.strikes, func(s strike) bool { return f.Tick-s.tick >= limits.FaultWindow })
	if !slices.ContainsFunc(m.strikes, func(s strike) bool { return s.tick == f.Tick || f.Culprit != ecs.Nobody && s.culprit == f.Culprit }) {
		m.strikes = append(m.strikes, strike{f.Tick, f.Culprit})
	}
	return len(m.strikes) >= limits.Faults
}

func describe(err error) Fault {
	fault := Fault{Error: err.Error()}
	if k, ok := errors.AsType[kept](err); ok {
		fault.File = k.file
	}
	if overrun, ok := errors.AsType[*Overrun](err); ok {
		fault.Stack = overrun.Stack
	}
	if crash, ok := errors.AsType[*sandbox.Fault](err); ok {
		fault.Stack = ownFrames(crash.Stack)
		if message := lastWords(crash); message != "" {
			fault.Error = "panicked; " + message
		}
	}
	return fault
}

// plumbing matches the frames of the SDKs and of the languages' panic machinery.
var plumbing = regexp.MustCompile(`_sdk_go_mod\.|^(wasm_pc_f_loop|modhost_v[0-9]|~lib/|mh_\w+_(\(|$)|__assert_fail|std::__1::__libcpp_verbose_abort|` +
	`modhost\.|debug\.(FullPanic|panic)|runtime\.(fatal|gopanic|panic|goPanic|exit|abort|systemstack)|<?modhost::|` +
	`(std|core)::(panicking|sys|rt)::|__rust|rust_(panic|begin_unwind))`)

// ownFrames leaves the functions that the modder wrote or called, if there are any.
func ownFrames(stack []string) []string {
	if own := slices.DeleteFunc(slices.Clone(stack), plumbing.MatchString); len(own) > 0 {
		return own
	}
	return stack
}

// lastWords finds the message that a language's runtime wrote before it gave up.
func lastWords(crash *sandbox.Fault) string {
	if crash.Reason != sandbox.Trap && crash.Reason != sandbox.Exit {
		return ""
	}
	for _, line := range crash.Output {
		if place, ok := strings.CutPrefix(line, "panicked at "); ok {
			return place
		}
		for _, prefix := range []string{"panic: ", "fatal error: "} {
			if message, ok := strings.CutPrefix(line, prefix); ok {
				return message
			}
		}
	}
	return ""
}

func (f Fault) oneLine() string {
	if len(f.Stack) == 0 {
		return f.Error
	}
	return fmt.Sprintf("%s (in %s)", f.Error, strings.Join(f.Stack[:min(len(f.Stack), 6)], ", from "))
}
