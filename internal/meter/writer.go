package meter

import "encoding/binary"

// A writer encodes a module or a part of one.
type writer []byte

func (w *writer) put(b ...byte) { *w = append(*w, b...) }

func (w *writer) u32(v uint32) { *w = binary.AppendUvarint(*w, uint64(v)) }

// op writes an instruction that takes one index.
func (w *writer) op(op byte, index uint32) {
	w.put(op)
	w.u32(index)
}

// signed writes an instruction that takes a constant or a block type.
func (w *writer) signed(op byte, v int64) {
	w.put(op)
	for ; v < -64 || v > 63; v >>= 7 {
		w.put(byte(v) | 0x80)
	}
	w.put(byte(v) & 0x7f)
}

func (w *writer) sized(b []byte) {
	w.u32(uint32(len(b)))
	w.put(b...)
}

func (w *writer) section(id byte, content []byte) {
	w.put(id)
	w.sized(content)
}

// A list is a vector whose length is not yet known.
type list struct {
	writer
	count uint32
}

// next counts one more item and returns where to write it.
func (l *list) next() *writer {
	l.count++
	return &l.writer
}

func (l *list) encode() []byte {
	return append(binary.AppendUvarint(nil, uint64(l.count)), l.writer...)
}
