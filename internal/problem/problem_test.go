package problem_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/problem"
)

func TestListSortsAndDropsRepeats(t *testing.T) {
	var l, other problem.List
	l.Warnf(problem.Place{File: "a", Line: 1}, "odd")
	if l.Failed() || l.Err() != nil || l.Errors() == nil {
		t.Fatalf("a warning alone gave Failed %v, Err %v, Errors %#v", l.Failed(), l.Err(), l.Errors())
	}
	l.Errorf(problem.Place{File: "b", Line: 10}, "late")
	l.Errorf(problem.Place{File: "b", Line: 9}, "early")
	other.Errorf(problem.Place{File: "b", Line: 9}, "early")
	other.Errorf(problem.Place{File: "a"}, "whole %s", "file")
	l.Merge(&other)
	if got, want := l.Err().Error(), "a: whole file\nb:9: early\nb:10: late"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	got := problem.Problem{File: "é\n.json", Line: 1, Message: "\x1b[2J\u202e"}.String()
	if want := `é\n.json:1: \x1b[2J\u202e`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFloodsAreCut(t *testing.T) {
	var l problem.List
	for line := range 1000 {
		l.Warnf(problem.Place{File: "a", Line: line + 1}, "odd")
	}
	l.Errorf(problem.Place{File: "a", Line: 1}, "start %s end", strings.Repeat("é", 1<<20))
	if w := l.Warnings(); len(w) != problem.MaxPerFile+1 || !strings.Contains(w[0].Message, "only the first") {
		t.Errorf("got %d warnings, starting with %v", len(w), w[0])
	}
	if m := l.Errors()[0].Message; len(m) > 1000 || !strings.HasPrefix(m, "start") || !strings.HasSuffix(m, "end") {
		t.Errorf("the long message became %q", m)
	}
}

func TestHintsStopWhenTheBudgetIsSpent(t *testing.T) {
	var l problem.List
	known := []string{"Poison"}
	for i := range 1000 {
		known = append(known, fmt.Sprintf("%0200d", i))
	}
	if got := l.Hint("Poisom", slices.Values(known)); got != `; did you mean "Poison"?` {
		t.Fatalf("the first hint is %q", got)
	}
	for range 100 {
		l.Hint("Poisom", slices.Values(known))
	}
	if got := l.Hint("Poisom", slices.Values(known)); got != "" {
		t.Errorf("a hint past the budget is %q", got)
	}
}
