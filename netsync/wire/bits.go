package wire

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// Writer appends bits, lowest first. The zero value is empty.
type Writer struct {
	// bytes has whole words, and pending holds the used bits that follow them.
	bytes   []byte
	pending uint64
	used    uint
}

// Reset empties the writer, and keeps its room.
func (w *Writer) Reset() { w.bytes, w.pending, w.used = w.bytes[:0], 0, 0 }

// Len returns the bits written.
func (w *Writer) Len() int { return 8*len(w.bytes) + int(w.used) }

// Bits writes count bits, at most 64. Value must have no others set.
func (w *Writer) Bits(value uint64, count uint) {
	w.pending |= value << (w.used & 63)
	if w.used += count; w.used >= 64 {
		w.spill(value, count)
	}
}

func (w *Writer) spill(value uint64, count uint) {
	w.bytes = binary.LittleEndian.AppendUint64(w.bytes, w.pending)
	w.used -= 64
	w.pending = value >> (count - w.used)
}

// Flag writes one bit.
func (w *Writer) Flag(set bool) {
	if set {
		w.Bits(1, 1)
	} else {
		w.Bits(0, 1)
	}
}

// Number writes n in an exponential Golomb code, in which 0 takes one bit.
func (w *Writer) Number(n uint64) {
	if n >= 1<<31 {
		w.largeNumber(n)
		return
	}
	w.Bits(smallNumber(n))
}

func smallNumber(n uint64) (code uint64, length uint) {
	k := uint(bits.Len64(n+1)-1) & 31
	return (n+1-1<<k)<<(k+1) | 1<<k, 2*k + 1
}

var smallNumbers = func() (table [128]struct{ code, length uint16 }) {
	for n := range table {
		code, length := smallNumber(uint64(n))
		table[n].code, table[n].length = uint16(code), uint16(length)
	}
	return table
}()

func (w *Writer) largeNumber(n uint64) {
	k := uint(64)
	if n+1 != 0 {
		k = uint(bits.Len64(n+1) - 1)
	}
	w.Bits(0, k)
	w.Bits(1, 1)
	w.Bits(n+1-1<<k, k)
}

// Signed writes n as the number 0, 1, 2, 3 … for 0, -1, 1, -2 …
func (w *Writer) Signed(n int64) { w.Number(zigzag(n)) }

func zigzag(n int64) uint64 { return uint64(n<<1 ^ n>>63) }

// Span is a stretch of a writer's bits.
type Span struct{ Start, Len uint32 }

// Since returns the span from start to the end.
func (w *Writer) Since(start int) Span { return Span{uint32(start), uint32(w.Len() - start)} }

// Copy writes a span of another writer.
func (w *Writer) Copy(from *Writer, s Span) {
	const most = 56
	for ; s.Len > most; s.Start, s.Len = s.Start+most, s.Len-most {
		w.Bits(from.peek(s.Start)&(1<<most-1), most)
	}
	w.Bits(from.peek(s.Start)&(1<<(s.Len&63)-1), uint(s.Len))
}

// peek returns at least the 56 bits from at.
func (w *Writer) peek(at uint32) uint64 {
	if i := int(at / 8); i+8 <= len(w.bytes) {
		return binary.LittleEndian.Uint64(w.bytes[i:]) >> (at % 8)
	}
	before := 8*len(w.bytes) - int(at)
	if before <= 0 {
		return w.pending >> uint(-before)
	}
	return binary.LittleEndian.Uint64(w.bytes[len(w.bytes)-8:])>>uint(64-before) | w.pending<<uint(before)
}

// Bytes returns what has been written, padded with zeros. It lasts until the next write.
func (w *Writer) Bytes() []byte {
	whole := len(w.bytes)
	padded := binary.LittleEndian.AppendUint64(w.bytes, w.pending)
	w.bytes = padded[:whole]
	return padded[:whole+int(w.used+7)/8]
}

var errShort = errors.New("it ends too soon")

// Reader reads what a [Writer] wrote. After an error it reads only zeros.
type Reader struct {
	data []byte
	at   int
	err  error
}

// NewReader reads from the start of data.
func NewReader(data []byte) *Reader { return &Reader{data: data} }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Fail records an error, unless there is one.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// End returns the first error, or one if more than padding is left.
func (r *Reader) End() error {
	if r.left() >= 8 {
		r.Fail(errors.New("it has bytes left over"))
	}
	return r.err
}

func (r *Reader) left() int { return 8*len(r.data) - r.at }

// peek returns the next 56 bits or more, with zeros past the end.
func (r *Reader) peek() uint64 {
	if rest := r.data[r.at/8:]; len(rest) >= 8 {
		return binary.LittleEndian.Uint64(rest) >> (r.at % 8)
	}
	var word [8]byte
	copy(word[:], r.data[r.at/8:])
	return binary.LittleEndian.Uint64(word[:]) >> (r.at % 8)
}

// Bits reads count bits, at most 64.
func (r *Reader) Bits(count uint) uint64 {
	if count > 56 {
		return r.Bits(32) | r.Bits(count-32)<<32
	}
	if r.err != nil || int(count) > r.left() {
		r.Fail(errShort)
		return 0
	}
	value := r.peek() & (1<<count - 1)
	r.at += int(count)
	return value
}

// Flag reads one bit.
func (r *Reader) Flag() bool { return r.Bits(1) != 0 }

// Number reads what [Writer.Number] wrote.
func (r *Reader) Number() uint64 {
	k := uint(bits.TrailingZeros64(r.peek()))
	if k < 28 {
		return (r.Bits(2*k+1)>>(k+1) | 1<<k - 1) & r.unlessFailed()
	}
	for k = 0; !r.Flag() && r.err == nil; k++ {
		if k == 64 {
			r.Fail(errors.New("it has a number of over 64 bits"))
		}
	}
	return (r.Bits(min(k, 64)) + 1<<k - 1) & r.unlessFailed()
}

func (r *Reader) unlessFailed() uint64 {
	if r.err != nil {
		return 0
	}
	return ^uint64(0)
}

// Signed reads what [Writer.Signed] wrote.
func (r *Reader) Signed() int64 {
	n := r.Number()
	return int64(n>>1) ^ -int64(n&1)
}

// Below reads a number that must be less than limit. After an error it is 0, even if limit is.
func (r *Reader) Below(limit int) int {
	n := r.Number()
	if n >= uint64(max(limit, 0)) {
		r.Fail(errors.New("it has a number out of range"))
		return 0
	}
	return int(n)
}

// Count reads how many things follow, each of which takes at least a bit.
func (r *Reader) Count() int { return r.Below(r.left() + 1) }
