// Package jsonc reads JSON as people type it, and says where it is wrong.
//
// It accepts comments, trailing commas, byte-order marks, any line ending, keys
// that start with $ as comments, keys and enum values in any letter case,
// numbers and booleans in quotes, and one value in place of a list of one.
//
//   - Read a file into a tree of [Node] with [ReadFile] or [Parse].
//   - Lay one tree over another with [Overlay].
//   - Fill a Go value with [Decoder.Decode], or a schema's row with [Decoder.Row].
//   - Turn a row back into plain values with [RowValues].
//   - Describe a Go type to editors with [Schema].
package jsonc

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/modhost/modhost/internal/problem"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Node is a JSON value and where it was written. Trees share nodes, so do not change one.
type Node struct {
	// Place is that of the key, for a member of an object.
	problem.Place
	Kind Kind
	// Key is the name, as written, of a member of an object.
	Key string
	// Text is a string's content, or any other scalar as written.
	Text string
	// Children are an array's elements or an object's members, in order, repeated keys included.
	Children []*Node
}

// Get returns the member with this key, in any letter case but the exact one
// first. It returns nil if there is none, or if n is nil.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Object {
		return nil
	}
	var found *Node
	for _, member := range n.Children {
		if member.Key == key {
			return member
		}
		if found == nil && strings.EqualFold(member.Key, key) {
			found = member
		}
	}
	return found
}

// Nearest follows a path of keys and list indices as far as it exists, and
// returns the last node reached.
func (n *Node) Nearest(path ...string) *Node {
	for _, step := range path {
		next := n.Get(step)
		if n.Kind == Array {
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Children) {
				next = n.Children[i]
			}
		} else if next == nil && step == "0" {
			next = n // one value in place of a list
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}

// Without returns the object n without the members that have these keys, in any letter case.
func (n *Node) Without(keys ...string) *Node {
	rest := *n
	rest.Children = slices.DeleteFunc(slices.Clone(n.Children), func(member *Node) bool { return containsFold(keys, member.Key) })
	return &rest
}

func containsFold(keys []string, key string) bool {
	return slices.ContainsFunc(keys, func(k string) bool { return strings.EqualFold(k, key) })
}

// Size returns about how many bytes n takes as JSON.
func (n *Node) Size() int {
	size := len(n.Key) + len(n.Text) + len(`"":"",`)
	for _, child := range n.Children {
		size += child.Size()
	}
	return size
}

// MarshalJSON returns n as compact, standard JSON.
func (n *Node) MarshalJSON() ([]byte, error) { return n.appendJSON(nil), nil }

var _ json.Marshaler = (*Node)(nil)

func (n *Node) appendJSON(out []byte) []byte {
	brackets := "[]"
	switch n.Kind {
	case String:
		return append(out, hujson.String(n.Text)...)
	case Null, Bool, Number:
		return append(out, n.Text...)
	case Object:
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == Object {
			out = append(append(out, hujson.String(child.Key)...), ':')
		}
		out = child.appendJSON(out)
	}
	return append(out, brackets[1])
}

// describe spells n for "must be …, not …".
func (n *Node) describe() string {
	switch n.Kind {
	case Array:
		return "a list"
	case Object:
		return "an object"
	case String:
		return strconv.Quote(shorten(n.Text))
	}
	return shorten(n.Text)
}

func shorten(text string) string {
	const limit = 60
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// sameValue reports whether two nodes were written alike, layout aside.
func sameValue(a, b *Node) bool {
	return a.Kind == b.Kind && a.Text == b.Text &&
		slices.EqualFunc(a.Children, b.Children, func(x, y *Node) bool { return x.Key == y.Key && sameValue(x, y) })
}
