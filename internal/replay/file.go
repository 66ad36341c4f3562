// Package replay records a world's run in a file and runs it again, and keeps the files that reproduce faults.
//
// Both kinds of file are a line that says which they are, and then pieces. A piece is its length and a zstd frame
// with a checksum, and holds whole entries, so that a file which is cut short is readable up to its last whole piece.
// An entry is JSON and then raw bytes, each after its length.
package replay

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/modhost/modhost/internal/jsonc"
)

const (
	recordingKind = "modhost recording"
	faultKind     = "modhost fault"
	formatLine    = ", format 1\n"

	// A piece is closed once it has pieceBytes, so none is larger than maxPieceBytes.
	pieceBytes    = 1 << 20
	maxEntryBytes = 16 << 20
	maxPieceBytes = pieceBytes + maxEntryBytes + 64<<10
)

var (
	errDamaged = errors.New("the file is damaged")
	// errCut is the end of a file whose last piece is not whole.
	errCut = errors.New("the file is cut short")
)

// The options are valid, so neither can fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(pieceBytes))
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxPieceBytes))
		return d
	})
)

// create never replaces a file. Only its owner may read the new one, as it holds players' data.
func create(path, kind string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if _, err := file.WriteString(kind + formatLine); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return file, nil
}

// pieces gathers entries until they are written.
type pieces [][]byte

func (p *pieces) add(value any, raw []byte) (size int, err error) {
	text, err := json.Marshal(value)
	if size = len(text) + len(raw); size > maxEntryBytes {
		err = fmt.Errorf("one entry has %d bytes, and the limit is %d", size, maxEntryBytes)
	}
	if err != nil {
		return 0, err
	}
	if len(*p) == 0 || len((*p)[len(*p)-1]) >= pieceBytes {
		*p = append(*p, nil)
	}
	last := &(*p)[len(*p)-1]
	*last = append(binary.AppendUvarint(*last, uint64(len(text))), text...)
	*last = append(binary.AppendUvarint(*last, uint64(len(raw))), raw...)
	return size, nil
}

func (p pieces) writeTo(w io.Writer) error {
	for _, piece := range p {
		framed := compressor().EncodeAll(piece, make([]byte, 4))
		binary.LittleEndian.PutUint32(framed, uint32(len(framed)-4))
		if _, err := w.Write(framed); err != nil {
			return err
		}
	}
	return nil
}

// reader reads a file that nobody has vouched for.
type reader struct {
	*os.File
	kind     string
	size     int64
	buffered *bufio.Reader
	piece    []byte
	// entryBytes is the size of the latest entry.
	entryBytes int
}

func open(path string) (*reader, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a file")
	}
	r := &reader{}
	if err == nil {
		r.File, err = os.Open(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, jsonc.Cause(err))
	}
	r.size, r.buffered = info.Size(), bufio.NewReader(r.File)
	line, _ := r.buffered.ReadSlice('\n') // what is no line is no kind
	r.kind, _, _ = strings.Cut(string(line), ",")
	switch {
	case r.kind != recordingKind && r.kind != faultKind:
		err = fmt.Errorf("%s is neither a recording nor a fault file; make one with --record", path)
	case string(line) != r.kind+formatLine:
		err = fmt.Errorf("%s is of another format; replay it with the release that made it", path)
	default:
		return r, nil
	}
	return nil, errors.Join(err, r.Close())
}

// next decodes an entry into value, and returns its raw bytes. At the end, the error is [io.EOF] or errCut.
func (r *reader) next(value any) (raw []byte, err error) {
	for len(r.piece) == 0 {
		if err := r.nextPiece(); err != nil {
			return nil, err
		}
	}
	text, ok := r.take()
	raw, rawOK := r.take()
	if !ok || !rawOK || json.Unmarshal(text, value) != nil {
		return nil, errDamaged
	}
	r.entryBytes = len(text) + len(raw)
	return raw, nil
}

func (r *reader) take() (data []byte, ok bool) {
	size, n := binary.Uvarint(r.piece)
	if n <= 0 || size > uint64(len(r.piece)-n) {
		return nil, false
	}
	data, r.piece = r.piece[n:][:size], r.piece[n+int(size):]
	return data, true
}

func (r *reader) nextPiece() error {
	var length [4]byte
	_, err := io.ReadFull(r.buffered, length[:])
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	size := binary.LittleEndian.Uint32(length[:])
	if size > maxPieceBytes {
		return errDamaged
	}
	frame := make([]byte, min(int64(size), r.size))
	if err == nil {
		_, err = io.ReadFull(r.buffered, frame)
	}
	// After a power cut, the end of a file may read as zeros.
	if size == 0 || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	if err != nil {
		return err
	}
	if r.piece, err = decompressor().DecodeAll(frame, nil); err != nil {
		return errDamaged
	}
	return nil
}
