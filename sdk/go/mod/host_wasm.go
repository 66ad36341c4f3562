package mod

import "unsafe"

//go:wasmimport modhost submit
//go:noescape
func hostSubmit(records unsafe.Pointer, length uint32)

//go:wasmimport modhost lookup
//go:noescape
func hostLookup(request, keys unsafe.Pointer, keyCount uint32, counts, rows unsafe.Pointer, rowCapacity uint32) uint32

//go:wasmexport modhost_v1_declare
func exportDeclare(uint32) uint32 {
	declare()
	return 0
}

//go:wasmexport modhost_v1_reserve
func exportReserve(size uint32) uint32 { return reserve(size) }

//go:wasmexport modhost_v1_run
func exportRun(frame uint32) uint32 { return run(frame) }
