package meter

import (
	"fmt"
	"slices"
)

// shift is how far every function moves. The host's comes first, and each
// original import becomes a function that calls it.
const shift = 1

// Initializer is the export that a reactor wants called before any other.
const Initializer = "_initialize"

// EntryType is the type of every entry.
var EntryType = Signature{I32, I32}

// A rewriter holds the parts of the new module as they grow.
type rewriter struct {
	*Module
	types        []Signature
	typeIndices  map[Signature]uint32
	globals      list
	declarations list
	bodies       list
	state        uint32            // the global that holds the State between functions
	references   map[uint32]uint32 // function → the global that refers to it
	copiedData   map[uint32]bool   // the segments that memory.init names

	// The functions added after the module's own.
	cross, refuel, growMemory, growTable, enter uint32
}

// Rewrite returns the metered module, in which entry n+1 calls the export
// entries[n]. The module may import only functions that return an i32 or nothing.
func (m *Module) Rewrite(entries []string) ([]byte, error) {
	added := uint32(len(m.functions)) + shift
	r := &rewriter{
		Module: m, types: slices.Clone(m.types), typeIndices: map[Signature]uint32{},
		references: map[uint32]uint32{}, copiedData: map[uint32]bool{},
		globals: list{slices.Clone(m.globals.writer), m.globals.count}, state: m.globals.count,
		cross: added, refuel: added + 1, growMemory: added + 2, growTable: added + 3, enter: added + 4,
	}
	for i, typ := range m.types {
		r.typeIndices[typ] = uint32(i)
	}
	r.globals.next().put(i64, 1, opI64Const, 0, opEnd)

	for i, imp := range m.Imports {
		if imp.Kind != Function || imp.Type.Results != "" && imp.Type.Results != I32 {
			return nil, fmt.Errorf("the host cannot supply the import %q", imp.Name)
		}
		r.addImport(i, imp.Type)
	}
	b := body{rewriter: r, tuned: m.total}
	for i := len(m.Imports); i < len(m.functions); i++ {
		b.add(&m.functions[i])
	}
	r.addCross()
	r.addRefuel()
	r.addGrowthChecks()
	if err := r.addEnter(entries); err != nil {
		return nil, err
	}
	return r.assemble(), nil
}

func (r *rewriter) typeIndex(s Signature) uint32 {
	i, ok := r.typeIndices[s]
	if !ok {
		i, r.types = uint32(len(r.types)), append(r.types, s)
		r.typeIndices[s] = i
	}
	return i
}

// blockType finds the shortest encoding of a block's type.
func (r *rewriter) blockType(s Signature) int64 {
	switch {
	case s.Params != "" || len(s.Results) > 1:
		return int64(r.typeIndex(s))
	case s.Results != "":
		return int64(s.Results[0]) - 0x80
	}
	return noResult
}

// reference returns a global that refers to the function. Code reads it in
// place of ref.func, which on wazero allocates memory that is never freed.
func (r *rewriter) reference(function uint32) uint32 {
	global, ok := r.references[function]
	if !ok {
		global = r.globals.count
		r.references[function] = global
		w := r.globals.next()
		w.put(funcref, 0)
		w.op(opRefFunc, function+shift)
		w.put(opEnd)
	}
	return global
}

// define adds the next function. Its code lacks the final end.
func (r *rewriter) define(typ uint32, locals, code []byte) {
	var groups list
	for start, i := 0, 1; i <= len(locals); i++ {
		if i == len(locals) || locals[i] != locals[start] {
			groups.next().u32(uint32(i - start))
			groups.put(locals[start])
			start = i
		}
	}
	r.declarations.next().u32(typ)
	r.bodies.next().sized(slices.Concat(groups.encode(), code, []byte{opEnd}))
}

func (r *rewriter) assemble() []byte {
	var types, imports, exports list
	w := imports.next()
	w.sized([]byte(HostModule))
	w.sized([]byte(HostFunction))
	w.op(byte(Function), r.typeIndex(hostType))
	exports.next().sized([]byte(EnterExport))
	exports.op(byte(Function), r.enter)
	exports.next().sized([]byte(memoryExport))
	exports.op(byte(Memory), 0)
	for _, t := range r.types {
		types.next().put(0x60)
		types.sized([]byte(t.Params))
		types.sized([]byte(t.Results))
	}

	sections := r.sections
	sections[sectionType] = types.encode()
	sections[sectionImport] = imports.encode()
	sections[sectionFunction] = r.declarations.encode()
	sections[sectionGlobal] = r.globals.encode()
	sections[sectionExport] = exports.encode()
	sections[sectionElement] = r.elements.encode()
	sections[sectionCode] = r.bodies.encode()
	if r.memories == 0 {
		sections[sectionMemory] = []byte{1, 1, 0, 0} // one memory, always empty
	}
	out := writer(header)
	for _, id := range []byte{
		sectionType, sectionImport, sectionFunction, sectionTable, sectionMemory, sectionGlobal,
		sectionExport, sectionElement, sectionDataCount, sectionCode, sectionData,
	} {
		if sections[id] != nil {
			out.section(id, sections[id])
		}
	}
	return out
}
