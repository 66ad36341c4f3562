package shelf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/internal/save"
)

// A save holds the totals, and each parcel under its key and number.
const (
	totalsKey    = "totals"
	parcelPrefix = "parcel/"
)

func savedKey(key string, number uint64) string {
	return parcelPrefix + key + "#" + strconv.FormatUint(number, 10)
}

func parseSavedKey(saved string) (key string, number uint64, err error) {
	at := strings.LastIndexByte(saved, '#')
	key = strings.TrimPrefix(saved[:max(at, 0)], parcelPrefix)
	if number, _ = strconv.ParseUint(saved[at+1:], 10, 64); savedKey(key, number) != saved {
		return "", 0, fmt.Errorf("%q names no parcel", saved)
	}
	return key, number, nil
}

// Capture notes the parcels that have come and gone since the last one that committed. Once it has, they leave memory.
func (s *Shelf) Capture() save.Capture {
	fresh, taken, totals := maps.Clone(s.unsaved), slices.Clip(s.taken), s.totals
	s.captured = totals.Last
	write := func(w save.Writer) error {
		for _, key := range taken {
			if err := w.Delete(key); err != nil {
				return err
			}
		}
		for _, number := range slices.Sorted(maps.Keys(fresh)) {
			p := fresh[number]
			value, err := p.standalone()
			if err == nil {
				err = w.Put(savedKey(p.key, number), value)
			}
			if err != nil {
				return err
			}
		}
		value, _ := binary.Append(nil, binary.LittleEndian, totals) // its size is fixed
		return w.Put(totalsKey, value)
	}
	return save.Capture{Write: write, Done: func(committed bool) {
		if !committed || s.saved == nil {
			return
		}
		// A new map, as an old one keeps its room.
		since := map[uint64]parcel{}
		for number, p := range s.unsaved {
			if number > totals.Last {
				since[number] = p
			}
		}
		s.unsaved, s.taken = since, slices.Clone(s.taken[len(taken):])
	}}
}

// Load fills an empty shelf from a save, of which it reads only the keys until something is taken.
func (s *Shelf) Load(r save.Reader) (err error) {
	if s.totals, err = readTotals(r); err != nil {
		return err
	}
	keys, err := r.Keys(parcelPrefix)
	if err != nil {
		return err
	}
	if int64(len(keys)) != s.totals.Parcels {
		return fmt.Errorf("it holds %d parcels of entities, and should hold %d", len(keys), s.totals.Parcels)
	}
	for _, saved := range keys {
		key, number, err := parseSavedKey(saved)
		if err != nil || number > s.totals.Last {
			return fmt.Errorf("%q is not a parcel of this world", saved)
		}
		s.numbers[key] = append(s.numbers[key], number)
	}
	for _, numbers := range s.numbers {
		slices.Sort(numbers)
	}
	s.saved, s.captured, s.living.Withdrawn = r, s.totals.Last, int(s.totals.Entries)
	return nil
}

func readTotals(r save.Reader) (t totals, err error) {
	value, err := r.Get(totalsKey)
	if value == nil || err != nil {
		return t, err
	}
	if n, err := binary.Decode(value, binary.LittleEndian, &t); err != nil || n != len(value) || t.Entities < t.Parcels || t.Entries < 0 || t.Last > math.MaxInt64 {
		return t, errors.New("its totals are malformed")
	}
	return t, nil
}

// Count says how much a saved shelf holds.
func Count(r save.Reader) (map[string]int, error) {
	t, err := readTotals(r)
	return map[string]int{"UnloadedEntities": int(t.Entities)}, err
}
