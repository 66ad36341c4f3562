package mod

import "unsafe"

// declared is what the mod has asked for. Nothing in it is resolved until the host
// asks, which is why the order of declarations does not matter.
var declared struct {
	types   []*dataType
	tables  []interface{ declare() }
	assets  []usedAsset
	filters []filterStep
	bundles []bundleValues
	groups  []group
	systems []*system
	closed  bool
}

func mustBeLoading(what string) {
	if declared.closed {
		misuse("%s cannot be declared while the mod runs; move the call to a package variable or an init function", what)
	}
}

// declare submits every declaration, each after those that it may refer to.
func declare() {
	checkNames(declared.types)
	addBuiltins()
	declared.closed = true
	indexTypes()
	declareEach(declared.types)
	declareEach(declared.tables)
	declareEach(declared.assets)
	declareEach(declared.filters)
	declareEach(declared.bundles)
	declareEach(declared.groups)
	declareEach(declared.systems)
	declaration(kindDeclareResidence, abiDeclareResidence{ConstantReads: false}, "") // any slice can be written
	submit()
}

func declareEach[D interface{ declare() }](all []D) {
	for _, d := range all {
		d.declare()
	}
}

func declaration[Body any](kind uint32, body Body, tail string) {
	size := unsafe.Sizeof(body)
	if len(tail) > commandBytes/2 {
		misuse("the name %.40q… is far too long; shorten it", tail)
	}
	at := place(kind, size+uintptr(len(tail)), submit)
	*(*Body)(at) = body
	copy(unsafe.Slice((*byte)(unsafe.Add(at, size)), len(tail)), tail)
}
