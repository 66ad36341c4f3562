package meter

import "errors"

// readSections decodes everything but code and names.
func (m *Module) readSections() error {
	for _, s := range []struct {
		id    int
		what  string
		limit int
		item  func(*reader)
	}{
		{sectionType, "types", maxTypes, m.readType},
		{sectionImport, "imports", maxImports, m.readImport},
		{sectionFunction, "functions", maxItems, func(r *reader) { m.readFunction(r) }},
		{sectionTable, "tables", maxTables, m.readTable},
		{sectionMemory, "memories", maxItems, m.readMemory},
		{sectionGlobal, "globals", maxGlobals, m.readGlobal},
		{sectionExport, "exports", maxItems, m.readExport},
		{sectionElement, "element segments", maxItems, m.readElements},
		{sectionData, "data segments", maxItems, m.readData},
	} {
		if m.sections[s.id] == nil {
			continue
		}
		r := &reader{data: m.sections[s.id]}
		r.each(s.what, s.limit, func() { s.item(r) })
		if r.more() {
			return invalid("stray bytes follow the %s", s.what)
		}
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

func (m *Module) readType(r *reader) {
	if r.byte() != 0x60 {
		r.fail(tooNew(collection))
	}
	types := func(what string, limit int) string {
		var all []byte
		r.each(what, limit, func() { all = append(all, r.valueType()) })
		return string(all)
	}
	typ := Signature{types("parameters", maxParams), types("results", maxResults)}
	m.types = append(m.types, typ)
	r.fail(m.total.add(signatureCost(typ), nil)) // engines compile an adapter for each
}

func (r *reader) kind() Kind {
	kind := Kind(r.byte())
	if kind > Global {
		r.fail(tooNew(exceptions))
		return Global
	}
	return kind
}

// index reads an index into count items, and reports whether it is in range.
func (r *reader) index(what string, count int) (uint32, bool) {
	i := r.u32()
	if int64(i) >= int64(count) {
		r.fail(invalid("unknown %s %d", what, i))
	}
	return i, r.err == nil
}

func (m *Module) readImport(r *reader) {
	imp := Import{Module: string(r.sized()), Name: string(r.sized()), Kind: r.kind()}
	switch imp.Kind {
	case Function:
		imp.Type = m.readFunction(r)
	case Table:
		m.readTable(r)
	case Memory:
		m.readMemory(r)
	case Global:
		r.globalType()
	}
	m.imported[imp.Kind]++
	m.Imports = append(m.Imports, imp)
}

func (m *Module) readFunction(r *reader) Signature {
	typ, ok := r.index("type", len(m.types))
	if !ok {
		return Signature{}
	}
	m.functions = append(m.functions, function{typ: typ})
	return m.types[typ]
}

func (m *Module) readTable(r *reader) {
	r.valueType()
	size := r.limits()
	m.TableElements += int64(size)
	m.tables = append(m.tables, size)
}

func (m *Module) readMemory(r *reader) {
	m.MemoryPages = int64(r.limits())
	if m.memories++; m.memories > 1 {
		r.fail(tooNew(memories))
	}
}

func (r *reader) globalType() []byte {
	typ, mutable := r.valueType(), r.byte()
	if mutable > 1 {
		r.fail(tooNew(threads))
	}
	return []byte{typ, mutable}
}

func (m *Module) readGlobal(r *reader) {
	w := m.globals.next()
	typ := r.globalType()
	w.put(typ...)
	m.mutable += int64(typ[1])
	m.copyConstant(w, r)
}

func (m *Module) readExport(r *reader) {
	e := Export{Name: string(r.sized()), Kind: r.kind()}
	if e.Kind != Function {
		e.Index = r.u32()
	} else if index, ok := r.index("function", len(m.functions)); ok {
		e.Index, e.Type = index, m.types[m.functions[index].typ]
	}
	m.Exports = append(m.Exports, e)
}

// readElements also refuses the two kinds of segment on which the engines differ.
func (m *Module) readElements(r *reader) {
	const inactive, explicit, expressions = 1, 2, 4
	w := m.elements.next()
	flags := r.u32()
	w.u32(flags)
	var table, offset uint32
	if flags&inactive == 0 {
		if flags&explicit != 0 {
			table = r.u32()
			w.u32(table)
		}
		offset = uint32(m.copyConstant(w, r).value)
	}
	if flags&(inactive|explicit) != 0 {
		typ := r.byte()
		if w.put(typ); typ == externref && flags&(inactive|explicit) == inactive {
			r.fail(errors.New("a passive element segment of externref is not supported; use table.fill instead"))
		}
	}
	var items list
	r.each("elements", maxElements, func() {
		if flags&expressions != 0 {
			m.copyConstant(items.next(), r)
		} else if index, ok := r.index("function", len(m.functions)); ok {
			items.next().u32(index + shift)
		}
	})
	w.put(items.encode()...)
	m.elementCount += int64(items.count)
	r.fail(atMost("elements", m.elementCount, maxElements))
	if flags&inactive == 0 && int64(table) < int64(len(m.tables)) && int64(offset)+int64(items.count) > int64(m.tables[table]) {
		r.fail(errors.New("an element segment lies outside its table; declare a larger table"))
	}
}

func (m *Module) readData(r *reader) {
	const passive, explicit = 1, 2
	flags := r.u32()
	if flags == explicit {
		r.memoryIndex()
	}
	if flags != passive {
		m.copyConstant(new(writer), r)
		m.activeData = append(m.activeData, m.dataCount)
	}
	m.dataCount++
	r.sized()
}

func (m *Module) copyConstant(w *writer, r *reader) instr {
	in := r.constant()
	switch {
	case in.op == opGlobalGet && in.index >= m.imported[Global]:
		r.fail(tooNew("extended constant expressions"))
	case in.op != opRefFunc:
		w.put(in.raw...)
	case int64(in.index) >= int64(len(m.functions)):
		r.fail(invalid("unknown function %d", in.index))
	default:
		w.op(opRefFunc, in.index+shift)
	}
	w.put(opEnd)
	return in
}
