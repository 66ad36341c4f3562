package scenario

import (
	"fmt"
	"strings"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/jsonc"
)

// shownHeard is how many of the events, lines or faults a failure lists.
const shownHeard = 5

// counted is an expectation about what has happened since the last expectations.
type counted struct {
	Count *uint32 `doc:"How many must match since the last expectations. Default: at least one."`
	always
}

// check counts the matches among total things, and describes some of those if the count is wrong.
func (c *counted) check(s *stage, what string, total int, matches func(int) bool, describe func(int) string) {
	if s.size > maxHeard {
		s.fail(s.at(), fmt.Sprintf("more than %d MiB of events and lines came since the last expectations; expect something sooner", maxHeard>>20))
		return
	}
	count := 0
	for i := range total {
		if matches(i) {
			count++
		}
	}
	want, ok := "at least 1", count > 0
	if c.Count != nil {
		want, ok = show(*c.Count), count == int(*c.Count)
	}
	if ok {
		return
	}
	s.fail(s.at(), fmt.Sprintf("%s: expected %s, got %d (of %d since the last expectations)", what, want, count, total))
	for i := range min(total, shownHeard) {
		s.explain(describe(i))
	}
}

func (c *counted) checkTexts(s *stage, noun, text string, texts []string) {
	c.check(s, fmt.Sprintf("%s with %q", noun, text), len(texts),
		func(i int) bool { return strings.Contains(texts[i], text) }, func(i int) string { return texts[i] })
}

type expectLog struct {
	ExpectLog string `doc:"Checks that a mod logged a line with this text in it."`
	counted
}

func (x *expectLog) do(s *stage) { x.checkTexts(s, "log lines", x.ExpectLog, s.lines) }

type expectFault struct {
	ExpectFault string `doc:"Checks that a system faulted with this text in its report. Any other fault fails the test."`
	counted
}

func (x *expectFault) do(s *stage) { x.checkTexts(s, "faults", x.ExpectFault, s.faults) }

type expectEvent struct {
	ExpectEvent string                 `doc:"Checks that this event was sent."`
	To          jsonc.Optional[string] `doc:"The entity that it was for, or null for the world. Default: any."`
	Fields      *jsonc.Node            `doc:"Some of its fields, as handlers left them."`
	Cancelled   *bool                  `doc:"Whether a handler cancelled it. Default: either."`
	counted
}

func (x *expectEvent) do(s *stage) {
	to, typ := s.entity(x.To.Value, "To"), s.typ(ecs.RoleEvent, x.ExpectEvent, "ExpectEvent")
	if typ == nil {
		return
	}
	s.checkFields(typ, x.Fields)
	events := s.events[typ.Name()]
	x.check(s, strings.TrimSpace(x.To.Value+" "+x.ExpectEvent)+" events that match", len(events),
		func(i int) bool {
			e := events[i]
			return (!x.To.Given || e.to == to) && (x.Cancelled == nil || e.cancelled == *x.Cancelled) && s.differences(typ, e.row, x.Fields) == nil
		},
		func(i int) string {
			return show(map[string]any{"To": s.nameOf(events[i].to), "Fields": s.values(typ, events[i].row), "Cancelled": events[i].cancelled})
		})
}
