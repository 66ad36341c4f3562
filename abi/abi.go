// Package abi is the contract between the host and a mod, described once. The
// SDKs' bindings and docs/abi-reference.md are generated from the types and
// comments here; docs/abi.md tells how the pieces are used.
//
// Everything that crosses the boundary is a record: a [Header] and a struct in
// little-endian C layout. A new host feature adds a struct and a line to
// [Records] or [Builtins].
package abi

//go:generate go run ../internal/abigen/cmd ..

// Version changes when a module built for the old one can no longer run.
const Version = 1

// The functions that a module exports. Each takes and returns one i32, and
// their names state the ABI version.
const (
	// ExportDeclare asks the module to submit its declarations.
	ExportDeclare = "modhost_v1_declare"
	// ExportReserve asks for the address of a buffer of the given size.
	ExportReserve = "modhost_v1_reserve"
	// ExportRun runs one batch, given the address of a [Frame]. It returns a [Next].
	ExportRun = "modhost_v1_run"
)

// The functions that a module may import, besides WASI's.
const (
	ImportModule = "modhost"
	// ImportSubmit is submit(records, length): it hands over declarations or commands.
	ImportSubmit = "submit"
	// ImportLookup is lookup(request, keys, keyCount, counts, rows, rowCapacity),
	// and returns how many rows the answer has.
	ImportLookup = "lookup"
)

const (
	// RecordAlignment is the multiple of bytes at which each record starts.
	RecordAlignment = 8
	// ColumnAlignment is that of the reserved buffer, and of each column in it.
	ColumnAlignment = 16
	// HostPrefix begins the name of everything that the host or its embedder declares.
	HostPrefix = "host/"
)

// Header starts every record.
type Header struct {
	// Which record follows.
	Kind uint32
	// Bytes in the header, the record and its tail, without the padding after them.
	Size uint32
}

// Frame describes one batch. A Slot for each piece of its data follows at once:
// first the subject, if the system has one, then its columns and resources in
// the order in which they were declared.
type Frame struct {
	// The number of the tick in progress.
	Tick uint64
	// Where this run's random numbers start. It is the same for every batch.
	Seed uint64
	// The provisional handle of the next spawn. Each further one is 1 higher.
	NextSpawn Entity
	// The number of the system to run.
	System uint32
	// Rows in each column. It is 0 for a system without a query.
	Rows uint32
	// How many rows come before this batch in the run.
	FirstRow uint32
	// Seconds between two runs of the system.
	Delta float32
	// The address of one byte a row. See Trigger for what it means.
	Flags uint32
	// How many slots follow.
	Slots uint32
}

// Slot says where one column or resource is.
type Slot struct {
	// The address of the rows, or of the resource.
	Data uint32
	// For an optional column, the address of one byte a row: 1 where the entity has the component. Otherwise 0.
	Present uint32
}

// Next is what a batch returns.
type Next uint8

const (
	// Go on to the next batch.
	NextContinue Next = iota
	// Keep what was done, and skip the rest of this run's batches.
	NextStop
)
