// Package diagnose collects the mistakes found while compiling definitions,
// each with the asset and the place in it.
package diagnose

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/internal/suggest"
	"github.com/modhost/modhost/schema"
)

// Kind names a kind of asset. Any name will do; each kind has its own ids.
type Kind string

// Problem is a mistake in a definition.
type Problem struct {
	Kind Kind
	ID   string
	// Path leads to the value at fault: object keys, and list positions in
	// decimal. It is empty for the asset as a whole.
	Path    []string
	Message string
	// Warning is set if the asset can be used as it is.
	Warning bool
}

func (p Problem) String() string {
	where := fmt.Sprintf("%s %q", p.Kind, p.ID)
	if len(p.Path) > 0 {
		where += ", " + strings.Join(p.Path, ".")
	}
	if p.Warning {
		where += ": warning"
	}
	return where + ": " + p.Message
}

// maxHints keeps the cost of suggestions linear: each one searches every known name.
const maxHints = 200

// maxInARow bounds the problems listed for one asset.
const maxInARow = 1000

// Report is a list of problems in the making.
type Report struct {
	Problems []Problem
	// Failed is set once a problem is not a warning.
	Failed bool
	hints  int
}

// In returns the place that is a whole asset.
func (r *Report) In(kind Kind, id string) Place { return Place{report: r, kind: kind, id: id} }

// IDs returns the ids of defs, sorted, and reports any that is empty or shares
// its hash with another.
func IDs[T any](r *Report, kind Kind, defs map[string]T) []string {
	ids := slices.Sorted(maps.Keys(defs))
	seen := make(map[schema.Asset]string, len(ids))
	for _, id := range ids {
		asset := schema.AssetOf(id)
		if other, taken := seen[asset]; taken {
			r.In(kind, id).Errorf("the ids %q and %q have the same hash; rename one", id, other)
		} else if asset == 0 {
			r.In(kind, id).Errorf("the id is empty; give the %s a name", kind)
		}
		seen[asset] = id
	}
	return ids
}

// Place is a position in an asset, at which problems can be reported.
type Place struct {
	report *Report
	kind   Kind
	id     string
	path   []string
}

// At returns the place under these keys.
func (p Place) At(keys ...string) Place {
	p.path = slices.Concat(p.path, keys)
	return p
}

// Item returns the place of a list's element.
func (p Place) Item(i int) Place { return p.At(strconv.Itoa(i)) }

// Depth returns the length of the path.
func (p Place) Depth() int { return len(p.path) }

// Errorf reports a problem that makes the asset unusable.
func (p Place) Errorf(format string, args ...any) {
	p.report.Failed = true
	p.add(fmt.Sprintf(format, args...), false)
}

// Warnf reports something that the author is unlikely to have meant.
func (p Place) Warnf(format string, args ...any) { p.add(fmt.Sprintf(format, args...), true) }

// Check reports err, if there is one.
func (p Place) Check(err error) {
	if err != nil {
		p.Errorf("%v", err)
	}
}

// Unknown words the problem of a name that is not among the known ones.
func (p Place) Unknown(what Kind, name string, known iter.Seq[string]) string {
	message := fmt.Sprintf("unknown %s %q", what, name)
	if p.report.hints++; p.report.hints <= maxHints {
		message += suggest.Hint(name, known)
	}
	return message
}

func (p Place) add(message string, warning bool) {
	// Many children of one bad parent would otherwise each repeat all of its mistakes.
	if all := p.report.Problems; len(all) >= maxInARow && all[len(all)-maxInARow].ID == p.id && all[len(all)-maxInARow].Kind == p.kind && !all[len(all)-1].Warning {
		return
	}
	p.report.Problems = append(p.report.Problems, Problem{p.kind, p.id, p.path, message, warning})
}
