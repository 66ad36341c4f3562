package save

import (
	"bufio"
	"fmt"
	"io"
	"slices"
)

// pieceBytes is enough for compression, and little enough that a piece's copies stay small.
const pieceBytes = 1 << 20

// PutStream stores what write writes, however long, in pieces whose keys start with name. Its part must not be incremental.
func PutStream(w Writer, name string, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(&pieces{to: w, name: name}, pieceBytes)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// GetStream returns all that [PutStream] stored, or nil if that was nothing.
func GetStream(r Reader, name string) ([]byte, error) {
	var all [][]byte
	for {
		piece, err := r.Get(pieceKey(name, len(all)))
		if err != nil || piece == nil {
			return slices.Concat(all...), err
		}
		all = append(all, piece)
	}
}

func pieceKey(name string, number int) string { return fmt.Sprintf("%s/%d", name, number) }

type pieces struct {
	to    Writer
	name  string
	count int
}

func (p *pieces) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, pieceBytes) {
		if err := p.to.Put(pieceKey(p.name, p.count), piece); err != nil {
			return written, err
		}
		p.count, written = p.count+1, written+len(piece)
	}
	return written, nil
}
