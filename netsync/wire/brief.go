package wire

import (
	"encoding/binary"
	"slices"
)

// Brief is a span's bits in one word, so that copying them looks nothing up. It is 0 for an empty span.
type Brief uint32

// Lengthy stands for a span that does not fit a [Brief].
const Lengthy Brief = 1<<briefLengthBits - 1

const briefLengthBits = 5

// Brief returns a span of the writer in one word, if it fits.
func (w *Writer) Brief(s Span) Brief {
	if s.Len > 32-briefLengthBits {
		return Lengthy
	}
	return Brief(w.peek(s.Start)&(1<<s.Len-1))<<briefLengthBits | Brief(s.Len)
}

// CopyBriefs writes each that is not empty, after the number of empty ones just before it. That is most of what a server writes.
// It starts with so many skipped, stops at the first that is [Lengthy], and returns how many it has passed and has skipped since it last wrote.
func (w *Writer) CopyBriefs(briefs []Brief, skipped uint64) (passed int, _ uint64) {
	for {
		var count int
		count, skipped = w.copyBriefs(briefs[passed:], skipped)
		if passed += count; passed == len(briefs) || briefs[passed] == Lengthy {
			return passed, skipped
		}
		w.Number(skipped)
		w.Bits(uint64(briefs[passed]>>briefLengthBits), uint(briefs[passed]&Lengthy))
		w.bytes, passed, skipped = slices.Grow(w.bytes, 8), passed+1, 0
	}
}

// copyBriefs goes on for as long as it needs no call, so that it works in registers.
func (w *Writer) copyBriefs(briefs []Brief, skipped uint64) (passed int, _ uint64) {
	pending, used := w.pending, w.used
	for ; passed < len(briefs); passed++ {
		b := briefs[passed]
		if b == 0 {
			skipped++
			continue
		}
		if b == Lengthy || skipped >= uint64(len(smallNumbers)) {
			break
		}
		gap := smallNumbers[skipped]
		value, count := uint64(b>>briefLengthBits)<<(gap.length&63)|uint64(gap.code), uint(b&Lengthy)+uint(gap.length)
		if used+count < 64 {
			pending, used, skipped = pending|value<<(used&63), used+count, 0
			continue
		}
		end := len(w.bytes)
		if end+8 > cap(w.bytes) {
			break
		}
		w.bytes = w.bytes[:end+8]
		binary.LittleEndian.PutUint64(w.bytes[end:], pending|value<<(used&63))
		pending, used, skipped = value>>(-used&63), used+count-64, 0
	}
	w.pending, w.used = pending, used
	return passed, skipped
}
