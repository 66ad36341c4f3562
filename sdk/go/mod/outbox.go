package mod

import "unsafe"

const (
	commandBytes = 64 << 10
	headerBytes  = unsafe.Sizeof(abiHeader{})
)

var (
	// commands holds the records that have not been submitted. The spare word keeps
	// the address of an empty body or tail inside it.
	commands     [commandBytes/8 + 1]uint64
	commandsUsed uintptr
)

// place adds a record, and returns the place for its body and tail, which take size bytes.
// A call costs more in Wasm than all this does, so it is written to be inlined along with its
// caller. That is why it is handed [submit]: the compiler weighs a call of a parameter less.
func place(kind uint32, size uintptr, submit func()) (at unsafe.Pointer) {
	if commandsUsed+size > commandBytes-headerBytes {
		submit()
	}
	at = unsafe.Add(unsafe.Pointer(&commands), commandsUsed)
	*(*uint64)(at) = uint64(kind) | uint64(headerBytes+size)<<32
	commandsUsed += (size + (headerBytes + recordAlignment - 1)) &^ (recordAlignment - 1)
	return unsafe.Add(at, headerBytes)
}

func submit() {
	hostSubmit(unsafe.Pointer(&commands), uint32(commandsUsed))
	commandsUsed = 0
}
