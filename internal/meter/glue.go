package meter

import (
	"fmt"
	"strings"
)

// This file writes the functions that stand between a module and its host.

var (
	hostArgs = strings.Repeat(I32, HostArgs)
	hostType = Signature{I32 + I64 + I32 + hostArgs, I32 + I64}
)

// callHost finishes a call whose op and first few arguments are on the stack.
func (r *rewriter) callHost(w *writer, given int) {
	for range HostArgs - given {
		w.signed(opI32Const, 0)
	}
	w.op(opCall, r.cross)
}

// addCross adds cross(op, args...) -> result, the only caller of the host.
func (r *rewriter) addCross() {
	var w writer
	w.op(opLocalGet, 0)
	w.op(opGlobalGet, r.state)
	w.op(opMemorySize, 0)
	for i := range uint32(HostArgs) {
		w.op(opLocalGet, 1+i)
	}
	w.op(opCall, 0)
	w.op(opGlobalSet, r.state)
	w.op(opGlobalGet, r.state)
	w.put(opI64Const, 0, opI64LtS)
	w.signed(opIf, noResult)
	w.put(opUnreachable, opEnd)
	r.define(r.typeIndex(Signature{I32 + hostArgs, I32}), nil, w)
}

// addImport adds the function that takes the place of import n.
func (r *rewriter) addImport(n int, typ Signature) {
	var w writer
	w.signed(opI32Const, int64(OpImport+n))
	given := min(len(typ.Params), HostArgs)
	for i := range given {
		w.op(opLocalGet, uint32(i))
		if typ.Params[i] == i64 {
			w.put(opI32Wrap)
		}
	}
	r.callHost(&w, given)
	if typ.Results == "" {
		w.put(opDrop)
	}
	r.define(r.functions[n].typ, nil, w)
}

// addRefuel adds refuel(state) -> state.
func (r *rewriter) addRefuel() {
	var w writer
	w.op(opLocalGet, 0)
	w.op(opGlobalSet, r.state)
	w.signed(opI32Const, OpRefuel)
	r.callHost(&w, 0)
	w.put(opDrop)
	w.op(opGlobalGet, r.state)
	r.define(r.typeIndex(Signature{I64, I64}), nil, w)
}

// addGrowthChecks adds growMemory(n) -> n and growTable(n) -> n, which let the
// host refuse growth before it happens.
func (r *rewriter) addGrowthChecks() {
	for _, op := range []int64{OpGrowMemory, OpGrowTable} {
		var w writer
		w.signed(opI32Const, op)
		w.op(opLocalGet, 0)
		w.signed(opI32Const, 0)
		for table := range uint32(len(r.tables)) {
			w.put(opMisc)
			w.op(miscTableSize, table)
			w.put(opI32Add)
		}
		r.callHost(&w, 2)
		w.put(opDrop)
		w.op(opLocalGet, 0)
		r.define(r.typeIndex(Signature{I32, I32}), nil, w)
	}
}

// addEnter adds enter(entry, arg, state) -> (result, state, pages).
func (r *rewriter) addEnter(entries []string) error {
	const entry, arg, state = 0, 1, 2
	var w writer
	leave := func() {
		w.op(opGlobalGet, r.state)
		w.op(opMemorySize, 0)
		w.put(opReturn)
	}
	w.op(opLocalGet, state)
	w.op(opGlobalSet, r.state)
	for i, name := range entries {
		export, ok := r.Export(name)
		if !ok || export.Type != EntryType {
			return fmt.Errorf("the module exports no function %q of type %v", name, EntryType)
		}
		w.op(opLocalGet, entry)
		w.signed(opI32Const, int64(EntryStart+1+i))
		w.put(opI32Eq)
		w.signed(opIf, noResult)
		w.op(opLocalGet, arg)
		w.op(opCall, export.Index+shift)
		leave()
		w.put(opEnd)
	}
	for _, segment := range r.activeData { // setting up should have dropped these, and wazero does not
		if r.copiedData[segment] {
			w.put(opMisc)
			w.op(miscDataDrop, segment)
		}
	}
	if start := (reader{data: r.sections[sectionStart]}); start.more() {
		w.op(opCall, start.u32()+shift)
	}
	if export, ok := r.Export(Initializer); ok {
		if export.Kind != Function || export.Type != (Signature{}) {
			return fmt.Errorf("the export %s must be a function of type () -> (); rename or remove it", Initializer)
		}
		w.op(opCall, export.Index+shift)
	}
	w.signed(opI32Const, 0)
	leave()
	r.define(r.typeIndex(Signature{I32 + I32 + I64, I32 + I64 + I32}), nil, w)
	return nil
}
