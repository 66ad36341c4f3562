package save

import (
	"maps"
	"slices"
	"strings"
)

// Memory is one part's values in a map, for tests and fuzzing. It is not safe for concurrent use.
type Memory map[string][]byte

// Put implements [Writer].
func (m Memory) Put(key string, value []byte) error {
	m[key] = append([]byte{}, value...)
	return nil
}

// Delete implements [Writer].
func (m Memory) Delete(key string) error {
	delete(m, key)
	return nil
}

// Get implements [Reader].
func (m Memory) Get(key string) ([]byte, error) { return slices.Clone(m[key]), nil }

// Keys implements [Reader].
func (m Memory) Keys(prefix string) ([]string, error) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m)), func(key string) bool { return !strings.HasPrefix(key, prefix) }), nil
}
