package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/tags"
)

// located is a catalog's problem at the line that it comes from.
type located struct {
	at      problem.Place
	message string
	warning bool
}

// report records the catalogs' problems. One that lies in a parent's file is listed
// once, and names the heir only if the parent does not have it on its own.
func (b *builder) report(found []tags.Problem) {
	type source struct {
		kind    tags.Kind
		id      string
		warning bool
	}
	var list []located
	heirs, counts := map[located]string{}, map[source]int{}
	for _, p := range found {
		from := source{p.Kind, p.ID, p.Warning}
		if counts[from]++; counts[from] > 2*problem.MaxPerFile {
			continue // it would not be listed, and finding its line means a search
		}
		l, heir, ok := b.locate(p)
		earlier, seen := heirs[l]
		if ok && !seen {
			list = append(list, l)
		}
		if ok && (!seen || heir < earlier) {
			heirs[l] = heir
		}
	}
	for _, l := range list {
		if heir := heirs[l]; heir != "" {
			l.message += fmt.Sprintf(" (as inherited by %q)", heir)
		}
		if l.warning {
			b.problems.Warnf(l.at, "%s", l.message)
		} else {
			b.problems.Errorf(l.at, "%s", l.message)
		}
	}
}

// locate returns false for a problem that follows from an error already on record.
func (b *builder) locate(p tags.Problem) (l located, heir string, ok bool) {
	l = located{message: p.Message, warning: p.Warning}
	i := slices.IndexFunc(b.kinds, func(k *Kind) bool { return k.Noun == p.Kind })
	if i < 0 || b.kinds[i].byID[p.ID] == nil {
		l.at = cmp.Or(b.conditions[p.ID].Mod, b.Mods[0]).Place("Wasm") // only conditions have no file
		return l, "", true
	}
	asset := b.kinds[i].byID[p.ID]
	source := b.decoded[asset]
	node := source.tree.Nearest(p.Path...)
	if l.at = node.Place; node.File != asset.File {
		heir = asset.ID
	}
	if strings.HasPrefix(p.Message, "unknown ") {
		return l, heir, !b.excused(b.authors[node.File]) && !b.decoder.Reported(node)
	}
	if key := lastKey(p.Path); !strings.Contains(strings.ToLower(p.Message), strings.ToLower(key)) {
		l.message = key + ": " + l.message
	}
	// What a damaged asset seems to lack may be in the part that could not be read.
	lacks := len(p.Path) == 0 || node == source.tree.Nearest(p.Path[:len(p.Path)-1]...)
	return l, heir, !source.damaged || !p.Warning && !lacks && !b.decoder.Reported(node)
}

// lastKey returns the last step of path that is no list index, or "".
func lastKey(path []string) string {
	for _, step := range slices.Backward(path) {
		if strings.Trim(step, "0123456789") != "" {
			return step
		}
	}
	return ""
}
