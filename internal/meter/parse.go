package meter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const header = "\x00asm\x01\x00\x00\x00"

const (
	sectionCustom = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
	sectionTag
)

// A Module is a valid WebAssembly 2.0 module within the limits.
type Module struct {
	Outline
	sections  [sectionTag][]byte
	types     []Signature
	functions []function // imported ones first
	imported  [Global + 1]uint32
	tables    []uint32 // the size of each at the start
	memories  uint32
	mutable   int64 // globals
	globals   list  // already renumbered for the rewritten module
	elements  list  // likewise

	elementCount int64 // in all segments
	dataCount    uint32
	activeData   []uint32
	total        tally
}

type function struct {
	typ     uint32
	locals  []byte // the type of each, parameters aside
	code    []byte
	cost    int64 // of compiling it
	tallest int64 // see shape
}

// Parse decodes a module, holds it to the limits and validates it. Its errors
// are written for the module's author. The Module refers to wasm.
func Parse(wasm []byte) (*Module, error) {
	if err := checkHeader(wasm); err != nil {
		return nil, err
	}
	m := &Module{}
	var names []byte
	bare := append(make(writer, 0, len(wasm)), header...)
	for r := (reader{data: wasm[len(header):]}); r.more(); {
		id, content := r.byte(), r.sized()
		switch {
		case r.err != nil:
			return nil, errTruncated
		case id == sectionCustom:
			if custom := (reader{data: content}); string(custom.sized()) == "name" {
				names = custom.data
			}
			continue
		case id == sectionTag:
			return nil, tooNew(exceptions)
		case id > sectionTag || m.sections[id] != nil:
			return nil, invalid("unexpected section %d", id)
		}
		m.sections[id] = content
		bare.section(id, content)
	}
	if err := m.readSections(); err != nil {
		return nil, err
	}
	m.readNames(names)
	if err := m.readCode(); err != nil {
		return nil, err
	}
	if err := validate(bare); err != nil {
		return nil, err
	}
	return m, nil
}

var errTruncated = errors.New("the file is truncated; copy or build it again")

func checkHeader(wasm []byte) error {
	switch {
	case len(wasm) > maxModuleBytes:
		return fmt.Errorf("the file is larger than the limit of %d MiB; build with optimisation and without debug information", maxModuleBytes>>20)
	case bytes.HasPrefix(wasm, []byte(header)):
		return nil
	case bytes.HasPrefix([]byte(header), wasm):
		return errTruncated
	case len(wasm) >= len(header) && string(wasm[:4]) == header[:4] && wasm[6] == 1:
		return errors.New("this is a Component Model binary; build a core module, for wasm32-unknown-unknown or wasip1 rather than wasip2")
	}
	return errors.New("not a WebAssembly binary; give the .wasm file that the compiler wrote")
}

// validate must pass before any rewriting: an index that is out of range in
// the original would name something of ours in the result.
func validate(wasm []byte) (err error) {
	defer func() {
		if p := recover(); p != nil { // wazero indexes with some numbers before it checks them
			err = invalid("%v", p)
		}
	}()
	ctx := context.Background()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter().WithCoreFeatures(api.CoreFeaturesV2))
	defer runtime.Close(ctx)
	if _, err := runtime.CompileModule(ctx, wasm); err != nil {
		return invalid("%.300s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return nil
}

// readNames takes what it can: a damaged name section does not make a module invalid.
func (m *Module) readNames(section []byte) {
	const functionNames = 1
	m.Names = make([]string, len(m.functions))
	set := func(index uint32, name string) {
		if int64(index) < int64(len(m.Names)) {
			m.Names[index] = name[:min(len(name), maxNameBytes)]
		}
	}
	for _, e := range m.Exports {
		if e.Kind == Function {
			set(e.Index, e.Name)
		}
	}
	for r := (reader{data: section}); r.more(); {
		if id, part := r.byte(), (reader{data: r.sized()}); id == functionNames {
			part.each("names", maxItems+maxImports, func() { set(part.u32(), string(part.sized())) })
		}
	}
}

func (m *Module) readCode() error {
	r := reader{data: m.sections[sectionCode]}
	r.fail(atMost("bytes of code", int64(len(r.data)), maxCodeBytes))
	first := int(m.imported[Function])
	if r.more() && int64(r.u32()) != int64(len(m.functions)-first) {
		return invalid("functions and bodies differ in number")
	}
	var code []instr
	for i := first; i < len(m.functions) && r.err == nil; i++ {
		f, body := &m.functions[i], reader{data: r.sized()}
		body.fail(atMost("bytes", int64(len(body.data)), maxFunctionBytes))
		body.each("locals", maxLocals, func() {
			n, typ := body.u32(), body.valueType()
			body.fail(atMost("locals", int64(len(f.locals))+int64(n), maxLocals))
			if body.err == nil {
				f.locals = append(f.locals, bytes.Repeat([]byte{typ}, int(n))...)
			}
		})
		f.code = body.data
		code = body.instrs(code)
		if body.fail(m.checkIndices(f, code)); body.err == nil {
			s := m.shapeOf(f, code)
			f.cost, f.tallest = m.compileCost(f, s), s.tallest
			body.fail(cmp.Or(atMost("nested loops", s.loopDepth, maxLoopDepth),
				atMost("steps (locals × blocks, and size)", f.cost, maxFunctionCost)))
		}
		if body.err != nil {
			return fmt.Errorf("in %q: %w", m.name(i), body.err)
		}
		r.fail(m.total.add(f.cost, code))
	}
	return r.err
}

// checkIndices repeats the part of validation that keeps a guest away from its
// own counter, so that this rests on no other project's code.
func (m *Module) checkIndices(f *function, code []instr) error {
	if int64(f.typ) >= int64(len(m.types)) {
		return invalid("unknown type %d", f.typ)
	}
	depth := 1
	for i := range code {
		in := &code[i]
		if depth == 0 {
			return invalid("code follows the function's end")
		}
		index, limit := int64(in.index), 1<<31-1
		switch in.op {
		case opBlock, opLoop, opIf:
			depth++
			index, limit = in.value, len(m.types)
		case opEnd:
			depth--
		case opBr, opBrIf:
			limit = depth
		case opBrTable:
			limit = depth
			for _, target := range in.targets {
				index = max(index, int64(target))
			}
		case opCall, opRefFunc:
			limit = len(m.functions)
		case opCallIndirect:
			limit = len(m.types)
		case opLocalGet, opLocalSet, opLocalTee:
			limit = len(m.types[f.typ].Params) + len(f.locals)
		case opGlobalGet, opGlobalSet:
			limit = int(m.imported[Global] + m.globals.count)
		}
		if index >= int64(limit) {
			return invalid("index %d is out of range", index)
		}
	}
	if depth != 0 {
		return errShort
	}
	return nil
}
