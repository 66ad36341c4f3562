package scenario

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
)

// maxHeard bounds, in bytes, the events, log lines and faults that are kept for one round's expectations.
const maxHeard = 256 << 20

const (
	heardOverhead = 64
	tailLines     = 20
)

// heard is what has happened since the last expectations.
type heard struct {
	events map[string][]event // by the name of their type, which outlasts a restart
	// read holds the lines of chat by their reader.
	read   map[ecs.Entity][]string
	lines  []string
	faults []string
	size   int
	// allowed lists the texts of the faults that the next expectations name.
	allowed []string
	// tail is the end of the whole log, to show with a failure.
	tail []string
	deaf bool
	// logging guards lines, tail and size from systems that run side by side.
	logging sync.Mutex
}

type event struct {
	to        ecs.Entity
	row       []byte
	cancelled bool
}

// room reports whether something of this size may be kept.
func (h *heard) room(size int) bool {
	h.size += size + heardOverhead
	return h.size <= maxHeard
}

func (h *heard) forget() {
	clear(h.events)
	clear(h.read)
	h.lines, h.faults, h.size = nil, nil, 0
}

// listen adds the systems that note events. Only those that a step expects are kept.
func (s *stage) listen(steps []step) error {
	removed, err := ecs.EventOf[abi.EffectRemoved](s.World, "EffectRemoved")
	if err != nil || s.mod == nil {
		return errors.Join(err, errors.New("the mod was not loaded"))
	}
	errs := []error{s.World.AddSystem(ecs.System{Name: "scenario endings", On: ecs.Outcome(removed), Run: func(t *ecs.Tick) {
		for chunk := range t.Chunks {
			s.noteEndings(chunk.Entities(), removed.In(chunk))
		}
	}})}
	listening := map[*ecs.Type]bool{}
	for _, step := range steps {
		if x, ok := step.doer.(*expectEvent); ok {
			// The step itself reports an unknown event.
			if typ, _ := s.FindType(x.ExpectEvent, ecs.RoleEvent, s.mod); typ != nil && !listening[typ] {
				listening[typ] = true
				errs = append(errs, s.World.AddSystem(ecs.System{Name: "scenario hears " + typ.Name(), On: ecs.Outcome(typ), Run: s.hearEvents(typ)}))
			}
		}
	}
	return errors.Join(errs...)
}

var endings = [...]string{
	abi.EndingExpired: "its time ran out", abi.EndingRemoved: "it was removed", abi.EndingConditionFailed: "a condition failed",
	abi.EndingDispelled: "another effect dispelled it", abi.EndingSpent: "its charges were spent", abi.EndingReplaced: "it was replaced",
	abi.EndingCleared: "all effects were cleared", abi.EndingDied: "the entity died", abi.EndingDespawned: "the entity stopped living",
}

func (s *stage) noteEndings(entities []ecs.Entity, removals []abi.EffectRemoved) {
	for i, e := range entities {
		if s.names[e] != "" {
			s.fates[instance{e, abi.Asset(removals[i].Effect)}] = fmt.Sprintf("it ended on tick %d, in step %d: %s",
				s.World.Now(), s.step.number, endings[removals[i].Ending])
		}
	}
}

func (s *stage) hearEvents(typ *ecs.Type) func(*ecs.Tick) {
	size := typ.Schema().Size
	return func(t *ecs.Tick) {
		for chunk := range t.Chunks {
			for i, e := range chunk.Entities() {
				if s.room(size) {
					s.events[typ.Name()] = append(s.events[typ.Name()], event{e, slices.Clone(chunk.SubjectBytes()[i*size:][:size]), chunk.Cancelled()[i]})
				}
			}
		}
	}
}

func (s *stage) allowFaults(expectations []step) {
	s.allowed = nil
	for _, step := range expectations {
		if x, ok := step.doer.(*expectFault); ok {
			s.allowed = append(s.allowed, x.ExpectFault)
		}
	}
}

// hearFault fails the step at once, unless the next expectations name the fault.
func (s *stage) hearFault(f guest.Fault) {
	summary, stack, _ := strings.Cut(f.String(), "\n")
	switch {
	case s.deaf:
	case slices.ContainsFunc(s.allowed, func(text string) bool { return strings.Contains(summary, text) }):
		if s.room(len(summary)) {
			s.faults = append(s.faults, summary)
		}
	case !s.failed():
		s.fail(s.at(), "unexpected fault: "+summary)
		s.explain(strings.ReplaceAll(stack, "    at ", "at "))
	}
}

// logHandler keeps what mods log, as "mod: text".
type logHandler struct {
	*heard
	prefix string
}

func (logHandler) Enabled(context.Context, slog.Level) bool { return true }
func (h logHandler) WithGroup(string) slog.Handler          { return h }

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	for _, attr := range attrs {
		h.prefix += attr.Value.String() + ": "
	}
	return h
}

func (h logHandler) Handle(_ context.Context, record slog.Record) error {
	h.logging.Lock()
	defer h.logging.Unlock()
	if line := h.prefix + record.Message; !h.deaf {
		h.tail = append(h.tail[max(0, len(h.tail)+1-tailLines):], line)
		if h.room(len(line)) {
			h.lines = append(h.lines, line)
		}
	}
	return nil
}
