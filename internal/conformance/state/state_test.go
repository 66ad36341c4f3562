package state_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/internal/conformance/state"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
)

// history returns changes in which each value is new, and the index of the one to spoil.
func history(t *rapid.T) (changes []state.Change, at int) {
	values := map[string]string{}
	for i, field := range rapid.SliceOfN(rapid.SampledFrom([]string{"HomeX", "HomeY", "Count"}), 1, 20).Draw(t, "fields") {
		value := strconv.Itoa(i)
		changes = append(changes, state.Change{Key: state.Key{Type: "T", Field: field}, System: "s" + value, Was: values[field], Value: value})
		values[field] = value
	}
	return changes, rapid.IntRange(0, len(changes)-1).Draw(t, "at")
}

func TestSpellingOfFieldsIsNoDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, _ := history(t)
		got := slices.Clone(want)
		for i := range got {
			got[i].Field = strings.ToLower(strings.Replace(got[i].Field, "Home", "home_", 1))
		}
		if d, differs := state.FirstDifference(want, got); differs {
			t.Fatalf("got %+v", d)
		}
	})
}

func TestTheFirstWrongValueIsNamed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, at := history(t)
		got := slices.Clone(want)
		for i := at; i < len(got); i++ {
			got[i].Value += " wrong"
		}
		first := state.Difference{Key: want[at].Key, System: want[at].System, Want: want[at].Value, Got: got[at].Value}
		if d, _ := state.FirstDifference(want, got); d != first {
			t.Fatalf("got %+v, want %+v", d, first)
		}
	})
}

func TestAChangeThatOnlyOneRunMakesIsNamed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, at := history(t)
		c := whole[at]
		if d, _ := state.FirstDifference(whole, whole[:at]); d != (state.Difference{Key: c.Key, System: c.System, Want: c.Value, Got: c.Was}) {
			t.Fatalf("for a missing change, got %+v", d)
		}
		if d, _ := state.FirstDifference(whole[:at], whole); d != (state.Difference{Key: c.Key, System: c.System, Want: c.Was, Got: c.Value}) {
			t.Fatalf("for an extra change, got %+v", d)
		}
	})
}
