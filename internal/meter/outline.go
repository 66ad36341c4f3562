package meter

import (
	"fmt"
	"strings"
)

// An Outline is what a host needs to know of a module besides its code.
type Outline struct {
	Imports       []Import
	Exports       []Export
	MemoryPages   int64    // at the start
	TableElements int64    // at the start, in all tables
	Names         []string // of every function, imported ones first; "" where unknown
}

// An Import is something the module needs.
type Import struct {
	Module, Name string
	Kind         Kind
	Type         Signature // of a function
}

// An Export is something the module offers.
type Export struct {
	Name  string
	Kind  Kind
	Index uint32
	Type  Signature // of a function
}

// Kind says what an import or export is.
type Kind byte

// The kinds, numbered as in the binary format.
const (
	Function Kind = iota
	Table
	Memory
	Global
)

func (k Kind) String() string { return [...]string{"function", "table", "memory", "global"}[k] }

// A Signature is a function's type, with one byte for each value.
type Signature struct{ Params, Results string }

// The value types that cross to the host, for building a Signature.
const (
	I32 = string(rune(i32))
	I64 = string(rune(i64))
)

var typeNames = map[byte]string{i32: "i32", i64: "i64", f32: "f32", f64: "f64", v128: "v128", funcref: "funcref", externref: "externref"}

func (s Signature) String() string {
	spell := func(types string) string {
		names := make([]string, len(types))
		for i := range names {
			names[i] = typeNames[types[i]]
		}
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("(%s) -> (%s)", spell(s.Params), spell(s.Results))
}

// Export finds an export by name.
func (o *Outline) Export(name string) (Export, bool) {
	for _, e := range o.Exports {
		if e.Name == name {
			return e, true
		}
	}
	return Export{}, false
}

// FrameName names a function by its index in the rewritten module. It reports
// false for the functions that the rewrite added.
func (o *Outline) FrameName(index uint32) (string, bool) {
	original := int64(index) - shift
	if original < int64(len(o.Imports)) || original >= int64(len(o.Names)) {
		return "", false
	}
	return o.name(int(original)), true
}

func (o *Outline) name(function int) string {
	if name := o.Names[function]; name != "" {
		return name
	}
	return fmt.Sprintf("function %d", function)
}
