package pack

import (
	"maps"
	"slices"
)

// Names lists every id that [Assets.Name] knows, in order.
func (a *Assets) Names() []string { return slices.Sorted(maps.Values(a.names)) }

// Keys lists the keys of every locale, in lower case and in order.
func (l *Languages) Keys() (keys []string) {
	for _, messages := range l.messages {
		keys = slices.AppendSeq(keys, maps.Keys(messages))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
