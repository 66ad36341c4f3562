package tables

import (
	"encoding/binary"
	"errors"

	"github.com/zeebo/xxh3"
)

// A page is a run of entries, each a key and a row after their sizes. Where a page ends depends on
// its own entries alone, so a change to one entry leaves nearly all of the other pages as they were.
const (
	usualPageBytes   = 32 << 10
	largestPageBytes = 8 * usualPageBytes
)

// Pages yields the entries in order, cut into pages. Each lasts until the next.
func (s *Snapshot) Pages(yield func(page []byte) bool) {
	var page []byte
	for key, row := range s.All {
		start := len(page)
		page = append(binary.AppendUvarint(page, uint64(len(key))), key...)
		page = append(binary.AppendUvarint(page, uint64(len(row))), row...)
		if xxh3.HashString(key)%usualPageBytes < uint64(len(page)-start) || len(page) >= largestPageBytes {
			if !yield(page) {
				return
			}
			page = page[:0]
		}
	}
	if len(page) > 0 {
		yield(page)
	}
}

var errBadPage = errors.New("holds a row that does not fit its layout")

// ReadPage checks each entry of an untrusted page, and visits it. It stops at the first error.
func (l *Layout) ReadPage(page []byte, visit func(key string, row []byte) error) error {
	for len(page) > 0 {
		var entry [2][]byte
		for i := range entry {
			size, width := binary.Uvarint(page)
			if width <= 0 || size > uint64(len(page)-width) {
				return errBadPage
			}
			entry[i], page = page[width:][:size], page[width:][size:]
		}
		if !l.Verify(Text(entry[0]), entry[1]) {
			return errBadPage
		}
		if err := visit(Text(entry[0]), entry[1]); err != nil {
			return err
		}
	}
	return nil
}
