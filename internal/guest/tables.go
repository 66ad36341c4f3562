package guest

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/tables"
)

// What reading a table costs, besides the bytes of the answer. Package ecs prices writing.
const (
	fuelPerRowFound   = 250
	fuelPerScan       = 1000
	fuelPerRowScanned = 100
	fuelPerRowStep    = 8
	rowBytesPerFuel   = 4
)

// tableScratch is room for one instance's conversions.
type tableScratch struct{ storedKeys, packed []byte }

func (rt *Runtime) handleTables() {
	HandleMany(rt, getRows)
	HandleMany(rt, scanRows)
	HandleOne(rt, func(c *Call, r *abi.CountRows, _ []struct{}, counts, rows []uint32) error {
		t, err := c.table(uint64(r.Table))
		if err == nil {
			counts[0], rows[0] = 1, uint32(c.Tick.Rows(t.RawTable).Len())
		}
		return err
	})
}

func (c *Call) table(number uint64) (*linkedTable, error) {
	if number-1 >= uint64(len(c.mod.tables)) {
		return nil, fmt.Errorf("used a table that it never declared (number %d); declare it when the mod starts", number)
	}
	t := &c.mod.tables[number-1]
	if !c.Tick.Declared(t.Type()) {
		return nil, fmt.Errorf("used the table %s, which the system did not declare; say that it reads or writes it", t.Name())
	}
	return t, nil
}

func (c *Call) writeRow(kind abi.Kind, content []byte) error {
	const bodySize = int(unsafe.Sizeof(abi.PutRow{})) // the two bodies are alike
	if len(content) < bodySize {
		return errors.New("gave a record for a table that ends inside its body")
	}
	t, err := c.table(as[abi.PutRow](content).Table)
	switch {
	case err != nil:
		return err
	case !c.Tick.MayWrite(t.Type()):
		return fmt.Errorf("changed the table %s, which the system only reads; say that it writes it", t.Name())
	case kind == abi.KindPutRow:
		err = c.Tick.PutRow(t.RawTable, t.link, content[bodySize:])
	default:
		err = c.Tick.DeleteRow(t.RawTable, t.link, content[bodySize:])
	}
	c.owed += c.Tick.Work()
	return err
}

// tableAndKeys finds what a look-up names. The answer may be written over the keys, which can only garble them.
func (c *Call) tableAndKeys(number, address, size uint32) (*linkedTable, []byte, error) {
	t, err := c.table(uint64(number))
	if err != nil {
		return nil, nil, err
	}
	keys, err := region(c.instance.Memory(), address, size, 1, "keys")
	if err == nil {
		err = c.Charge(len(keys) / rowBytesPerFuel)
	}
	return t, keys, err
}

func (t *linkedTable) keyError(err error) error {
	if err == nil || errors.Is(err, tables.ErrBadKey) {
		return nil
	}
	return fmt.Errorf("searched %s with a key that %w", t.Name(), err)
}

// answerPacked adds c.packed to the answer. It pays as it goes, so that a huge answer is stopped early.
func (c *Call) answerPacked(fuel int) error {
	Answer(c, asSlice[uint64](c.packed, len(c.packed)/8)...)
	if c.owed += fuel + len(c.packed)/rowBytesPerFuel; c.owed > settleEvery {
		return c.pay()
	}
	return nil
}

func getRows(c *Call, r *abi.GetRows, _ *struct{}) error {
	t, keys, err := c.tableAndKeys(r.Table, r.Keys, r.KeyBytes)
	for err == nil && len(keys) > 0 {
		keys, err = c.getSomeRows(t, keys)
	}
	if err != nil {
		return err
	}
	return c.pay()
}

// getSomeRows answers for the first few keys, and returns the rest.
func (c *Call) getSomeRows(t *linkedTable, keys []byte) (_ []byte, err error) {
	var stored [tables.GroupSize]string
	var rows [len(stored)][]byte
	n := 0
	for c.storedKeys = c.storedKeys[:0]; n < len(stored) && len(keys) > 0; n++ {
		start := len(c.storedKeys)
		if c.storedKeys, keys, err = t.link.Keys.Append(c.storedKeys, keys); err == nil {
			stored[n] = tables.Text(c.storedKeys[start:])
		} else if err := t.keyError(err); err != nil {
			return nil, err
		}
	}
	c.Tick.Rows(t.RawTable).GetGroup(stored[:n], rows[:])
	for _, row := range rows[:n] {
		if c.packed = append(c.packed[:0], 0, 0, 0, 0, 0, 0, 0, 0); row != nil {
			c.packed[0] = 1
			c.packed = t.link.PackRow(c.packed, row)
		}
		if err := c.answerPacked(fuelPerRowFound + t.link.Steps(row)*fuelPerRowStep); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

func scanRows(c *Call, r *abi.ScanRows, _ *struct{}) error {
	t, keys, err := c.tableAndKeys(r.Table, r.Keys, r.KeyBytes)
	if err != nil {
		return err
	}
	span, err := c.scanRange(r, t.link.Keys, keys)
	if c.owed += fuelPerScan; err != nil || r.Limit == 0 {
		return errors.Join(t.keyError(err), c.pay())
	}
	left := r.Limit
	c.Tick.Rows(t.RawTable).Scan(span, func(key string, row []byte) bool {
		if c.packed = c.packed[:0]; row != nil {
			c.packed = t.link.PackRow(t.link.Keys.Pack(c.packed, key), row)
			left--
		}
		err = c.answerPacked(fuelPerRowScanned + len(key) + t.link.Steps(row)*fuelPerRowStep)
		return err == nil && left > 0
	})
	if err != nil {
		return err
	}
	return c.pay()
}

func (c *Call) scanRange(r *abi.ScanRows, codec *tables.Keys, keys []byte) (span tables.Range, err error) {
	fields := int(r.Fields)
	if c.storedKeys = c.storedKeys[:0]; r.StartsWith {
		fields = codec.Fields()
	}
	if fields > 0 {
		c.storedKeys, keys, err = codec.AppendPrefix(c.storedKeys, keys, fields, r.StartsWith)
	}
	prefix := len(c.storedKeys)
	if r.After && err == nil {
		c.storedKeys, _, err = codec.Append(c.storedKeys, keys)
	}
	return tables.Range{Prefix: tables.Text(c.storedKeys[:prefix]), After: tables.Text(c.storedKeys[prefix:]), Reverse: r.Reverse}, err
}
