package pack

import (
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/schema"
)

// Names lists every id that [Assets.Name] knows, in order.
func (a *Assets) Names() []string { return slices.Sorted(maps.Values(a.names)) }

// Has reports whether any locale has the key.
func (l *Languages) Has(key string) bool { return l.keys[schema.AssetOf(strings.ToLower(key))] != "" }

// Key returns the key that a phrase refers to, or "". One that is not in lower case is known only by its name.
func (l *Languages) Key(phrase schema.Asset, name string) string {
	if l.Has(name) {
		return name
	}
	return l.keys[phrase]
}

// Keys lists the keys of every locale, in lower case and in order.
func (l *Languages) Keys() (keys []string) {
	for _, messages := range l.messages {
		keys = slices.AppendSeq(keys, maps.Keys(messages))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
