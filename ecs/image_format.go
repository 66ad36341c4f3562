package ecs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/modhost/modhost/internal/stored"
	"github.com/modhost/modhost/schema"
)

// An image is its index as one line of JSON, and then, little-endian as they lie in memory:
// the slots, the timers, the columns and the timers' values.

// maxTick is far beyond any world's life, and leaves room to add a delay.
const maxTick = 1 << 62

// WriteTo writes the image. Padding and NaN payloads are left behind, so equal worlds give equal bytes.
func (im *Image) WriteTo(w io.Writer) (written int64, err error) {
	im.pack()
	index, err := json.Marshal(&im.index)
	if err != nil {
		return 0, err
	}
	for _, section := range [][]byte{index, {'\n'}, schema.SliceBytes(im.slots), schema.SliceBytes(im.timers), im.columns, im.values} {
		n, err := w.Write(section)
		if written += int64(n); err != nil {
			return written, err
		}
	}
	return written, nil
}

// ParseImage reads what [Image.WriteTo] wrote, and trusts none of it. The image takes data over.
func ParseImage(data []byte) (*Image, error) {
	im := &Image{}
	index, rest, _ := bytes.Cut(data, []byte{'\n'})
	decoder := json.NewDecoder(bytes.NewReader(index))
	decoder.DisallowUnknownFields()
	err := stored.CheckJSON(index, &im.index)
	if err == nil {
		err = decoder.Decode(&im.index)
	}
	if err != nil {
		return nil, fmt.Errorf("its index cannot be read: %w", err)
	}
	if err := im.index.check(); err != nil {
		return nil, err
	}
	if !takeRecords(&rest, &im.slots, im.index.Slots) || !takeRecords(&rest, &im.timers, im.index.Timers) {
		return nil, errors.New("it is cut short")
	}
	if err := errors.Join(im.checkSlots(), im.checkTimers()); err != nil {
		return nil, err
	}
	columns, values := 0, 0
	for _, t := range im.index.Tables {
		for _, number := range t.Types {
			value, history := im.index.Types[number].sizes()
			columns += t.Rows * (value + history)
		}
	}
	for _, t := range im.timers {
		values += im.index.Types[t.Type].Schema.Size
	}
	if len(rest) != columns+values {
		return nil, fmt.Errorf("it has %d bytes of values, and its index describes %d", len(rest), columns+values)
	}
	im.columns, im.values = rest[:columns], rest[columns:]
	im.eachValue((*schema.Schema).Sanitize)
	return im, nil
}

func takeRecords[T any](data *[]byte, into *[]T, count int) bool {
	if count < 0 || count > len(*data)/int(unsafe.Sizeof(*new(T))) {
		return false
	}
	*into = make([]T, count)
	*data = (*data)[copy(schema.SliceBytes(*into), *data):]
	return true
}

func inRange[T any](list []T, i int) bool { return i >= 0 && i < len(list) }

func (x *imageIndex) check() error {
	names := map[string]bool{}
	for _, o := range x.Owners {
		names[o.Name] = true
	}
	switch {
	case x.Tick > maxTick || x.TickRate < 1:
		return errors.New("its tick or tick rate is impossible")
	case len(x.Owners) == 0 || len(x.Owners) > maxOwners || x.Owners[0] != imageOwner{} || len(names) != len(x.Owners):
		return errors.New("its list of mods is impossible")
	case len(x.Types) > maxTypes || len(x.Tables) == 0 || len(x.Tables) >= maxTables || len(x.Tables[0].Types) > 0:
		return errors.New("its lists of types and archetypes are impossible")
	case len(x.Removals) > recentRemovals || slices.ContainsFunc(x.Removals, func(r GoneError) bool { return r.Reason > ReasonUnload }):
		return errors.New("its list of removed entities is impossible")
	}
	for i := range x.Types {
		if err := x.Types[i].check(x); err != nil {
			return fmt.Errorf("its type %q is impossible: %w", x.Types[i].Name, err)
		}
	}
	rows := 0
	for i, t := range x.Tables {
		possible := t.Rows >= 0 && t.Rows <= x.Slots-rows && inRange(x.Owners, t.Maker)
		for j, number := range t.Types {
			possible = possible && inRange(x.Types, number) && x.Types[number].Role == RoleComponent && (j == 0 || t.Types[j-1] < number)
		}
		if rows += t.Rows; !possible {
			return fmt.Errorf("its archetype %d is impossible", i)
		}
	}
	for i := range x.Layouts {
		if !x.Layouts[i].possible(x) {
			return fmt.Errorf("its layout %d of packed entities is impossible", i)
		}
	}
	return nil
}

func (t *imageType) check(x *imageIndex) error {
	if t.Role > RoleResource || !inRange(x.Owners, t.Owner) || t.Schema == nil && (t.Role == RoleEvent || t.Owner != 0) {
		return errors.New("it has no such role or owner")
	}
	if t.Schema != nil {
		if err := stored.CheckSchema(t.Schema); err != nil || t.Schema.Name != t.Name {
			return cmp.Or(err, errors.New("its schema has another name"))
		}
	}
	if size, _ := t.sizes(); t.Value != nil && (t.Role != RoleResource || !saved(t.Schema) || len(t.Value) != size) {
		return errors.New("its value does not fit")
	}
	return nil
}

// checkSlots makes sure that each row has one entity, and that the free list ends.
func (im *Image) checkSlots() error {
	x := &im.index
	first := make([]int, 1, 1+len(x.Tables))
	for i, t := range x.Tables {
		first = append(first, first[i]+t.Rows)
	}
	taken := make([]bool, first[len(x.Tables)])
	for i, s := range im.slots {
		table := int(s.table()) - 1
		if s.generation == 0 || s.generation > lastGeneration || int(s.owner()) >= len(x.Owners) || table >= len(x.Tables) ||
			table >= 0 && (int64(s.row) >= int64(x.Tables[table].Rows) || taken[first[table]+int(s.row)]) {
			return fmt.Errorf("its entity %d is impossible", i)
		}
		if table >= 0 {
			taken[first[table]+int(s.row)] = true
		}
	}
	if slices.Contains(taken, false) {
		return errors.New("it has a row that is no entity's")
	}
	for i, steps := x.Free, 0; i != noSlot; i, steps = im.slots[i].row, steps+1 {
		if !inRange(im.slots, int(i)) || im.slots[i].table() != nowhere || steps > len(im.slots) {
			return errors.New("its list of free handles is impossible")
		}
	}
	return nil
}

func (im *Image) checkTimers() error {
	x := &im.index
	for i, t := range im.timers {
		if t.Due <= x.Tick || !inRange(x.Types, int(t.Type)) || x.Types[t.Type].Role != RoleEvent || !inRange(x.Owners, int(t.Sender)) {
			return fmt.Errorf("its delayed event %d is impossible", i)
		}
	}
	return nil
}
