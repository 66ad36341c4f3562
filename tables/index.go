package tables

import (
	"hash/maphash"
	"runtime"
	"unsafe"
)

// entry is the start of one allocation, in which its key and then its row follow.
type entry struct {
	// epoch is the store's when the entry was made.
	epoch            uint64
	keySize, rowSize uint32
}

const entrySize = int(unsafe.Sizeof(entry{}))

func newEntry(key string, row []byte, epoch uint64) *entry {
	// The spare byte gives an empty row somewhere to point.
	words := make([]uint64, (entrySize+len(key)+max(len(row), 1)+7)/8)
	e := (*entry)(unsafe.Pointer(unsafe.SliceData(words)))
	*e = entry{epoch, uint32(len(key)), uint32(len(row))}
	copy(e.bytes(0, e.keySize), key)
	copy(e.row(), row)
	return e
}

func (e *entry) bytes(at, size uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(e), entrySize+int(at))), size)
}

func (e *entry) key() string { return Text(e.bytes(0, e.keySize)) }

// lastByte brings all of a small entry into the cache, though it may lie on two lines.
func (e *entry) lastByte() byte {
	return *(*byte)(unsafe.Add(unsafe.Pointer(e), entrySize+int(e.keySize+e.rowSize)-1))
}

// row returns nil for no entry.
func (e *entry) row() []byte {
	if e == nil {
		return nil
	}
	return e.bytes(e.keySize, e.rowSize)
}

// index is a hash table with linear probing. Go's map would do for one key at a time, but only
// with the slots in reach can several look-ups wait for memory together. Its zero value is empty.
type index struct {
	// slots has a power of two, of which at least a quarter are free.
	slots []slot
	count int
}

type slot struct {
	hash  uint64
	entry *entry
}

const leastSlots = 8

// seed keeps mods from choosing keys that collide. Nothing depends on the order of slots.
var seed = maphash.MakeSeed()

func hashOf(key string) uint64 { return maphash.String(seed, key) }

func (x *index) wrap(at uint64) uint64 { return at & uint64(len(x.slots)-1) }

// probe returns the place of the key's slot, or of the free one that it would take.
func (x *index) probe(key string, hash uint64) uint64 {
	for at := x.wrap(hash); ; at = x.wrap(at + 1) {
		if s := &x.slots[at]; s.entry == nil || s.hash == hash && s.entry.key() == key {
			return at
		}
	}
}

func (x *index) get(key string) *entry {
	if x.count == 0 {
		return nil
	}
	return x.slots[x.probe(key, hashOf(key))].entry
}

// getGroup takes up to [GroupSize] keys through each step together. The loops that miss the cache
// are short, and no branch waits for what they load, so that the processor overlaps the misses.
func (x *index) getGroup(keys []string, rows [][]byte) {
	if x.count == 0 {
		clear(rows[:len(keys)])
		return
	}
	var hashes [GroupSize]uint64
	var found [GroupSize]slot
	for i, key := range keys {
		hashes[i] = hashOf(key)
	}
	for i := range keys {
		found[i] = x.slots[x.wrap(hashes[i])]
	}
	for i := range keys {
		for at := hashes[i] + 1; found[i].hash != hashes[i] && found[i].entry != nil; at++ {
			found[i] = x.slots[x.wrap(at)]
		}
	}
	var fetched byte
	for i := range keys {
		if e := found[i].entry; e != nil {
			fetched += e.lastByte()
		}
	}
	runtime.KeepAlive(fetched)
	for i, key := range keys {
		e := found[i].entry
		if e != nil && e.key() != key {
			e = x.get(key)
		}
		rows[i] = e.row()
	}
}

// set adds an entry, in place of any with its key.
func (x *index) set(e *entry) {
	if 4*(x.count+1) > 3*len(x.slots) {
		x.resize(max(2*len(x.slots), leastSlots))
	}
	hash := hashOf(e.key())
	s := &x.slots[x.probe(e.key(), hash)]
	if s.entry == nil {
		x.count++
	}
	*s = slot{hash, e}
}

// delete removes a key that is there. Later slots of its run move up, unless that would put them before their homes.
func (x *index) delete(key string) {
	gap := x.probe(key, hashOf(key))
	for at := x.wrap(gap + 1); x.slots[at].entry != nil; at = x.wrap(at + 1) {
		if x.wrap(at-x.slots[at].hash) >= x.wrap(at-gap) {
			x.slots[gap], gap = x.slots[at], at
		}
	}
	x.slots[gap] = slot{}
	// Otherwise tables that were filled in turn would each keep their full size.
	if x.count--; len(x.slots) > 8*x.count+leastSlots {
		x.resize(len(x.slots) / 2)
	}
}

func (x *index) resize(size int) {
	old := x.slots
	x.slots = make([]slot, size)
	for _, s := range old {
		if s.entry == nil {
			continue
		}
		at := x.wrap(s.hash)
		for x.slots[at].entry != nil {
			at = x.wrap(at + 1)
		}
		x.slots[at] = s
	}
}
