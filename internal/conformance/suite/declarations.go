package suite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/conformance/declared"
	"github.com/modhost/modhost/internal/conformance/state"
	"github.com/modhost/modhost/schema"
)

var (
	roles     = []string{"a component", "an event", "a resource", "settings", "parameters", "a kind of asset"}
	audiences = []string{"", "to the owner", "to viewers"}
	secrecies = []string{"", "owner-only", "server-only"}
	triggers  = []string{"on the tick", "at start-up", "on events", "on outcomes", "on own outcomes", "observing", "as a condition"}
)

// describe words a module's declarations, many of which, such as a rename, no run would
// show. It leaves out what an SDK is free to choose: layouts, built-in types and the names of parameters.
func (w *world) describe(m *declared.Module) (facts []state.Change) {
	add := func(name, field, value string) {
		facts = append(facts, state.Change{Key: state.Key{Type: name, Field: field}, Was: "not declared", Value: value})
	}
	for _, t := range m.Types[1:] {
		name := t.Schema.Name
		if t.Role == abi.RoleParameters || strings.HasPrefix(name, abi.HostPrefix) || t.Schema.Check() != nil {
			continue
		}
		add(name, "", words(roles[t.Role], flag(t.ReadOnly && t.Role != abi.RoleSettings, "read-only"), flag(t.Cancellable, "cancellable"),
			audiences[t.Schema.Audience], flag(t.Schema.FromClients, "from clients"), flag(t.Schema.Unsaved, "unsaved")))
		for _, f := range t.Schema.Fields {
			add(name, f.Name, words(fmt.Sprintf("%d of %v", f.Count, f.Kind), state.Local(f.AssetKind),
				flag(f.Precision != 0, fmt.Sprint("precision ", f.Precision)), secrecies[f.Secrecy]))
		}
		defaults := state.Fields(w.Game, &t.Schema, t.Schema.Default)
		for _, field := range slices.Sorted(maps.Keys(defaults)) {
			add(name, field+"(default)", defaults[field])
		}
		describeHistory(&t, add)
	}
	for _, t := range m.Tables {
		w.describeTable(t, add)
	}
	for _, s := range m.Systems {
		add(s.Name, "", words("run "+triggers[s.Trigger], flag(s.Every > 1, fmt.Sprint("every ", s.Every)),
			flag(s.Serial, "serial"), flag(s.Parallel, "parallel"), flag(s.FailClosed, "fail-closed"), flag(s.Spatial, "spatial")))
		for _, a := range s.Tables {
			add(s.Name, "("+m.Tables[a.Table-1].Schema.Name+")", words("used", flag(a.Write, "written"), flag(a.Batch, "in batches")))
		}
	}
	for _, a := range m.Assets {
		if state.Local(a.Kind) == "Loot" {
			add("Loot", "("+a.ID+")", "named as an asset")
		}
	}
	return facts
}

func describeHistory(t *declared.Type, add func(name, field, value string)) {
	for _, field := range slices.Sorted(maps.Keys(t.Formerly)) {
		add(t.Schema.Name, field+"(formerly)", formerName(field, t.Formerly[field]))
	}
	for _, field := range t.Discards {
		add(t.Schema.Name, field+"(former)", "may be discarded")
	}
}

// describeTable leaves the strings and lists to the rows that the run stores.
func (w *world) describeTable(t *declared.Table, add func(name, field, value string)) {
	name := t.Schema.Name
	if t.Key.Fixed == nil || t.Schema.Check() != nil {
		return
	}
	add(name, "", words("a table", flag(t.ReadOnly, "read-only")))
	for _, f := range t.Key.Fixed.Fields {
		add(name, "(key)", words(f.Kind.String(), state.Local(f.AssetKind)))
	}
	defaults := state.Fields(w.Game, &t.Schema, t.Schema.Default)
	for _, field := range slices.Sorted(maps.Keys(defaults)) {
		add(name, field+"(default)", defaults[field])
	}
	describeHistory(&t.Type, add)
}

func flag(set bool, word string) string {
	if set {
		return word
	}
	return ""
}

func words(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(word string) bool { return word == "" }), ", ")
}

// formerName is a type's exactly, and a field's in the form in which fields match.
func formerName(field, former string) string {
	if field == "" {
		return former
	}
	return schema.Key(former)
}
