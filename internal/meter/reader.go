package meter

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// A reader decodes untrusted bytes. Its first error sticks and empties it, so
// callers read on and check once.
type reader struct {
	data []byte
	err  error
}

var errShort = invalid("it ends in the middle of an item")

func invalid(format string, args ...any) error {
	return fmt.Errorf("not valid WebAssembly: %s; rebuild the mod", fmt.Sprintf(format, args...))
}

func tooNew(feature string) error {
	return errors.New("the module uses " + feature + ", which WebAssembly 2.0 lacks; rebuild it with that feature off")
}

func (r *reader) fail(err error) {
	if r.err == nil && err != nil {
		r.data, r.err = nil, err
	}
}

func (r *reader) more() bool { return len(r.data) > 0 }

func (r *reader) take(n uint32) []byte {
	if uint64(n) > uint64(len(r.data)) {
		r.fail(errShort)
		return nil
	}
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

// since returns what has been read since r.data was start.
func (r *reader) since(start []byte) []byte { return start[:len(start)-len(r.data)] }

func (r *reader) byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) u32() uint32 {
	v, n := binary.Uvarint(r.data)
	switch {
	case n == 0:
		r.fail(errShort)
	case n < 0 || n > 5 || v >= 1<<32:
		r.fail(invalid("a number is too large"))
	default:
		r.data = r.data[n:]
		return uint32(v)
	}
	return 0
}

func (r *reader) s64() int64 {
	var v int64
	for shift := 0; shift < 70; shift += 7 {
		b := r.byte()
		v |= int64(b&0x7f) << shift
		if b < 0x80 {
			unused := max(64-shift-7, 0)
			return v << unused >> unused
		}
	}
	r.fail(invalid("a number is too large"))
	return 0
}

// sized reads a length and then that many bytes.
func (r *reader) sized() []byte { return r.take(r.u32()) }

// each reads a count of at most limit, and calls item that many times.
func (r *reader) each(what string, limit int, item func()) {
	n := r.u32()
	r.fail(atMost(what, int64(n), limit))
	for ; n > 0 && r.err == nil; n-- {
		item()
	}
}

func (r *reader) valueType() byte {
	t := r.byte()
	switch t {
	case i32, i64, f32, f64, v128, funcref, externref:
	case 0x69:
		r.fail(tooNew(exceptions))
	case 0x63, 0x64, 0x6a, 0x6b, 0x6c, 0x6d, 0x6e, 0x71, 0x72, 0x73:
		r.fail(tooNew(collection))
	default:
		r.fail(invalid("unknown type %#x", t))
	}
	return t
}

// limits reads the bounds of a memory or table, and returns the lower.
func (r *reader) limits() uint32 {
	flags := r.byte()
	switch {
	case flags&2 != 0:
		r.fail(tooNew(threads))
	case flags&4 != 0:
		r.fail(tooNew("64-bit memory"))
	case flags > 1:
		r.fail(tooNew("custom page sizes"))
	}
	lower := r.u32()
	if flags == 1 {
		r.u32()
	}
	return lower
}
