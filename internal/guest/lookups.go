package guest

import (
	"cmp"
	"fmt"
	"math"
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// lookupState is the look-up in progress. Its slices are guest memory.
type lookupState struct {
	keys     []byte
	counts   []uint32
	rowsAt   uint32
	capacity uint32
	rows     []byte
	rowSize  int
	total    int
	found    []ecs.Found
}

// keysBetweenChecks is how often a long look-up sees whether the fuel or the time has run out.
const keysBetweenChecks = 1024

// HandleOne serves a look-up that answers each key with at most one row. The handler
// gets counts and rows zeroed, and fills in those that it finds. Use struct{} for a
// Key or Row that the look-up lacks. Handlers of different runs may be called at once.
func HandleOne[Request, Key, Row any](rt *Runtime, handle func(c *Call, request *Request, keys []Key, counts []uint32, rows []Row) error) {
	recordOf[Request](rt).lookup = func(c *Call, request []byte) error {
		fits, err := c.placeRows(int(unsafe.Sizeof(*new(Row))))
		if !fits {
			return err
		}
		clear(c.counts)
		clear(c.rows)
		keys, rows := asSlice[Key](c.keys, len(c.counts)), asSlice[Row](c.rows, len(c.counts))
		for from := 0; from < len(keys) && err == nil; from += keysBetweenChecks {
			to := min(from+keysBetweenChecks, len(keys))
			err = cmp.Or(handle(c, as[Request](request), keys[from:to], c.counts[from:to], rows[from:to]), c.Charge(c.Tick.Work()))
		}
		return err
	}
}

// Each answers a [HandleOne] look-up a key at a time. It returns nil, for the handler to return.
func Each[Key, Row any](keys []Key, counts []uint32, rows []Row, find func(Key) (Row, bool)) error {
	for i, key := range keys {
		if row, found := find(key); found {
			counts[i], rows[i] = 1, row
		}
	}
	return nil
}

// Which is [Each] for a look-up that answers yes or no.
func Which[Key any](keys []Key, counts []uint32, holds func(Key) bool) error {
	for i, key := range keys {
		if holds(key) {
			counts[i] = 1
		}
	}
	return nil
}

// HandleMany serves a look-up that answers each key with any number of rows,
// which the handler gives to [Answer].
func HandleMany[Request, Key any](rt *Runtime, handle func(c *Call, request *Request, key *Key) error) {
	r := recordOf[Request](rt)
	r.lookup = func(c *Call, request []byte) (err error) {
		if c.rows, err = region(c.instance.Memory(), c.rowsAt, c.capacity, int(r.Row.Size()), "room for rows"); err != nil {
			return err
		}
		keys := asSlice[Key](c.keys, len(c.counts))
		for i := range keys {
			before := c.total
			if err := handle(c, as[Request](request), &keys[i]); err != nil {
				return err
			}
			c.counts[i] = uint32(c.total - before)
			if err := c.Charge((c.total-before)*(1+int(r.Row.Size())/bytesPerFuel) + c.Tick.Work()); err != nil {
				return err
			}
		}
		return nil
	}
}

// Answer adds rows to the answer for the present key of a [HandleMany] look-up.
func Answer[Row any](c *Call, rows ...Row) {
	c.total += len(rows)
	c.rows = c.rows[copy(c.rows, schema.SliceBytes(rows)):]
}

func (c *Call) lookup(args []uint32) (uint32, error) {
	rt, memory := c.mod.rt, c.instance.Memory()
	requestAt, keysAt, keyCount, countsAt := args[0], args[1], args[2], args[3]
	r, content, _, err := rt.next(memory[min(uint64(requestAt), uint64(len(memory))):], abi.Lookup)
	if err != nil {
		return 0, err
	}
	request, err := r.readWhole(content, &c.scratch)
	if err != nil {
		return 0, err
	}
	keySize := 0
	if r.Key != nil {
		keySize = int(r.Key.Size())
	} else if keyCount != 1 {
		return 0, fmt.Errorf("asked %s about %d keys; it takes none, so ask with a count of 1", r.body.Name, keyCount)
	}
	if c.keys, err = region(memory, keysAt, keyCount, keySize, "keys"); err != nil {
		return 0, err
	}
	counts, err := region(memory, countsAt, keyCount, 4, "room for counts")
	if err != nil {
		return 0, err
	}
	if err := c.Charge(fuelPerLookup + int(keyCount)*fuelPerKey); err != nil {
		return 0, err
	}
	c.counts, c.rowsAt, c.capacity, c.total = asSlice[uint32](counts, int(keyCount)), args[4], args[5], 0
	if err := r.lookup(c, request); err != nil {
		return 0, err
	}
	if c.total > math.MaxInt32 {
		return 0, fmt.Errorf("asked %s for %d rows at once; ask about fewer keys", r.body.Name, c.total)
	}
	return uint32(c.total), nil
}

// placeRows finds the room for one row a key. If there is too little, the guest is only told how much it needs.
func (c *Call) placeRows(size int) (fits bool, err error) {
	c.rows, c.rowSize = nil, size
	if size == 0 {
		return true, nil
	}
	if c.total = len(c.counts); c.total > int(c.capacity) {
		return false, nil
	}
	if c.rows, err = region(c.instance.Memory(), c.rowsAt, uint32(c.total), size, "room for rows"); err == nil {
		err = c.Charge(len(c.rows) / bytesPerFuel)
	}
	return err == nil, err
}
