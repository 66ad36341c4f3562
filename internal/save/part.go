// Package save keeps a world in a folder: one SQLite file of checksummed zstd values, each under a
// part's name and a key, and a few backups. It knows nothing of what the values mean.
//
// A world is made of parts: entities, effects, terrain and so on. To add one, describe it with a [Part]
// in a file of its own in package game, and list it in that package's parts.
//
// A save goes through three steps, and never starts before the one before it has ended:
//
//  1. Between two ticks, every part is captured. That holds the tick, so it only copies, into buffers that it may reuse.
//  2. While the world runs on, each [Capture] writes its values, all in one transaction.
//  3. Between two ticks, each learns whether the transaction committed.
//
// A small part rewrites all of its keys. A large one sets Incremental, and puts and deletes only what has changed
// since the last capture that committed. It keeps the [Reader] that Load was given, and once a value is committed it
// may drop it from memory and read it again on demand. A world that has no save is never loaded and nothing of it
// commits, so there it keeps everything. It may still be captured, for a copy of the world.
//
// A save that holds a part which this release does not know is of a newer format, and is refused.
// A part that is missing from a save loads from an empty Reader.
package save

import "github.com/modhost/modhost/schema"

// maxValueBytes bounds one value before compression. A part cuts what may be larger into several, best of a few megabytes each.
const maxValueBytes = 1 << 30

// Part is one kind of state in a world of type W. Only Name, Capture and Load are required.
type Part[W any] struct {
	Name string
	// Incremental keeps the keys that a capture neither puts nor deletes.
	Incremental bool
	// Capture runs between ticks, and must not change what the world does next.
	Capture func(W) Capture
	// Load runs once, before the first tick, in the order of the parts, if the world has a save, even a new and
	// empty one. Values are untrusted: what is malformed is an error, never a panic.
	Load func(W, Reader) error

	// Count says, without a world, how much a save holds, for example {"Columns": 12}.
	Count func(Reader) (map[string]int, error)
	// Export yields, without a world, all that a save holds, as records for encoding/json.
	// Name returns the id behind a reference, or "". It stops at emit's first error.
	Export func(r Reader, name func(schema.Asset) string, emit func(record any) error) error
	// Purge drops what a loaded world keeps for an absent mod, so that the next capture saves it no more.
	// It returns a line for each kind of thing that it dropped.
	Purge func(world W, mod string) ([]string, error)
}

// Capture is a part as it stood between two ticks.
type Capture struct {
	// Write runs beside the tick, so it touches only what was captured. It may be nil, and may not be called at all.
	Write func(Writer) error
	// Done runs between ticks, once, unless it is nil. What was not committed must be written by the next capture again.
	Done func(committed bool)
}

// Writer changes one part's values. A key is any bytes.
type Writer interface {
	// Put does not keep value.
	Put(key string, value []byte) error
	Delete(key string) error
}

// Reader reads one part's values as they were last committed. It is safe for
// concurrent use, does not wait for a save, and lasts until the world is closed.
type Reader interface {
	// Get returns the value, which the caller may keep and change, or nil if there is none. An empty value is not nil.
	Get(key string) ([]byte, error)
	// Keys returns those that start with prefix, in the order of their bytes.
	Keys(prefix string) ([]string, error)
}
