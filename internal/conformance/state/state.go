// Package state records how a world changes, field by field and system by
// system, and finds where two such records first differ.
package state

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// Absent is the value of a field that is not there.
const Absent = "absent"

// Key names a value in a world. Entity is nobody for a resource. Without a Field it
// stands for the component's presence, and without a Type too for the entity's.
type Key struct {
	Entity      ecs.Entity `json:",omitempty"`
	Type, Field string     `json:",omitempty"`
}

// Name is the type, without its owner, and the field.
func (k Key) Name() string { return strings.TrimSuffix(Local(k.Type)+"."+k.Field, ".") }

func (k Key) String() string {
	if k.Entity == ecs.Nobody {
		return k.Name()
	}
	return strings.TrimSuffix(fmt.Sprintf("entity %v: %s", k.Entity, k.Name()), ": ")
}

// matching returns the form in which keys are equal, however a language spells fields.
func (k Key) matching() Key {
	k.Field = schema.Key(k.Field)
	return k
}

func (k Key) compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Entity, other.Entity), cmp.Compare(k.Type, other.Type), cmp.Compare(k.Field, other.Field))
}

// Local returns the name of a type or system without its owner.
func Local(name string) string { return name[strings.LastIndex(name, "/")+1:] }

// Change is a value that was different after a system had landed.
type Change struct {
	Key
	System     string `json:",omitempty"`
	Was, Value string
}

// Difference is a value on which two runs disagree, and the system that made them.
type Difference struct {
	Key
	System    string
	Want, Got string
}

// FirstDifference compares the changes of two runs that started from the same state.
func FirstDifference(want, got []Change) (Difference, bool) {
	wantAt, missed := firstUnmatched(want, got)
	gotAt, extra := firstUnmatched(got, want)
	switch {
	case wantAt < len(want) && (wantAt <= gotAt || gotAt == len(got)):
		c := want[wantAt]
		return Difference{Key: c.Key, System: c.System, Want: c.Value, Got: missed}, true
	case gotAt < len(got):
		c := got[gotAt]
		return Difference{Key: c.Key, System: c.System, Want: extra, Got: c.Value}, true
	}
	return Difference{}, false
}

// firstUnmatched finds the first change that the other run did not make, and what that run had instead.
func firstUnmatched(changes, others []Change) (at int, instead string) {
	pending := map[Key][]Change{}
	for _, c := range others {
		pending[c.matching()] = append(pending[c.matching()], c)
	}
	for i, c := range changes {
		same := pending[c.matching()]
		switch {
		case len(same) == 0:
			return i, c.Was
		case same[0].Value != c.Value:
			return i, same[0].Value
		}
		pending[c.matching()] = same[1:]
	}
	return len(changes), ""
}
