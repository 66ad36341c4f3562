// Package suite is the conformance suite for SDKs. It runs a module that claims to be
// the mod of docs/sdk-conformance.md, and tells which parts differ from the Go version.
package suite

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/internal/conformance/state"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/schema"
)

// expected is what [Expected] returns for conformance/go.
//
//go:embed expected.jsonl
var expected []byte

// WholeWorld is the name of the result that compares the world's hashes.
const WholeWorld = "world"

// Report has a result for each part, and one for the [WholeWorld].
type Report struct {
	Passed, Failed int
	Engines        []string
	Parts          []Result
}

// Result tells where a part first differs. If it does not, only its Name is set.
type Result struct {
	Name   string
	Engine string `json:",omitempty"`
	// Tick is 0 for a difference in the declarations.
	Tick    int    `json:",omitempty"`
	System  string `json:",omitempty"`
	Field   string `json:",omitempty"`
	Message string `json:",omitempty"`
}

// Run runs the suite on each engine. The error is for a module that does not load.
func Run(wasm []byte, engines []sandbox.Engine, cacheDir string) (*Report, error) {
	want, err := unmarshal(expected)
	if err != nil {
		return nil, err
	}
	report := &Report{Parts: make([]Result, len(parts)+1)}
	for _, engine := range engines {
		got, err := record(wasm, game.Options{Engine: engine, CacheDir: cacheDir})
		if err != nil {
			return nil, err
		}
		report.Engines = append(report.Engines, engine.Name())
		for i, result := range compare(want, got) {
			if result.Message != "" {
				result.Engine = engine.Name()
			}
			if report.Parts[i].Message == "" {
				report.Parts[i] = result
			}
		}
	}
	for _, result := range report.Parts {
		if result.Message != "" {
			report.Failed++
		}
	}
	report.Passed = len(report.Parts) - report.Failed
	return report, nil
}

// Expected returns the content of expected.jsonl, as this module would have it.
func Expected(wasm []byte, engine sandbox.Engine, cacheDir string) ([]byte, error) {
	t, err := record(wasm, game.Options{Engine: engine, CacheDir: cacheDir})
	if err != nil {
		return nil, err
	}
	return t.marshal()
}

func compare(want, got *trace) (results []Result) {
	for _, p := range parts {
		result := compareDeclarations(want[0].changes[p.name], got[0].changes[p.name])
		for tick := 1; tick <= ticks && result.Message == ""; tick++ {
			result = compareTick(tick, want[tick].changes[p.name], got[tick].changes[p.name])
		}
		result.Name = p.name
		results = append(results, result)
	}
	return append(results, compareWorlds(want, got))
}

func compareDeclarations(want, got []state.Change) Result {
	if len(got) == 0 {
		return Result{Message: "missing: nothing of it is declared"}
	}
	for _, fact := range want {
		value := fact.Was
		if i := slices.IndexFunc(got, func(c state.Change) bool { return c.Type == fact.Type && schema.Key(c.Field) == schema.Key(fact.Field) }); i >= 0 {
			value = got[i].Value
		}
		if value != fact.Value {
			return Result{Field: fact.Name(), Message: fmt.Sprintf("the declaration of %s: expected %s, got %s", fact.Name(), fact.Value, value)}
		}
	}
	return Result{}
}

func compareTick(tick int, want, got []state.Change) Result {
	// A fault explains whatever else differs.
	d, differs := state.FirstDifference(faults(want), faults(got))
	if differs {
		d.Key = state.Key{Type: "faults"}
	} else if d, differs = state.FirstDifference(want, got); !differs {
		return Result{}
	}
	where := "tick " + strconv.Itoa(tick)
	if d.System != "" {
		where += ", system " + strconv.Quote(d.System)
	}
	return Result{Tick: tick, System: d.System, Field: d.Name(), Message: fmt.Sprintf("%s: %v: expected %s, got %s", where, d.Key, d.Want, d.Got)}
}

func faults(changes []state.Change) []state.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c state.Change) bool { return c.Type != faultType })
}

// compareWorlds also catches what no part owns, such as a system that the specification lacks.
func compareWorlds(want, got *trace) Result {
	result := Result{}
	for tick := 1; tick <= ticks && result.Message == ""; tick++ {
		result = compareTick(tick, nil, got[tick].changes[""])
		if result.Message == "" && want[tick].hash != got[tick].hash {
			result = Result{Tick: tick, Message: fmt.Sprintf("tick %d: the world's hash: expected %s, got %s", tick, want[tick].hash, got[tick].hash)}
		}
	}
	result.Name = WholeWorld
	return result
}

// String lists the parts, and then the totals.
func (r *Report) String() string {
	var text strings.Builder
	for _, p := range r.Parts {
		switch {
		case p.Message == "":
			fmt.Fprintf(&text, "ok    %s\n", p.Name)
		case p.Engine == r.Engines[0]:
			fmt.Fprintf(&text, "FAIL  %s: %s\n", p.Name, p.Message)
		default:
			fmt.Fprintf(&text, "FAIL  %s: only on %s: %s\n", p.Name, p.Engine, p.Message)
		}
	}
	return fmt.Sprintf("%s%d passed, %d failed, on %s\n", &text, r.Passed, r.Failed, strings.Join(r.Engines, " and "))
}
