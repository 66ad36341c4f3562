package replay

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"sync"
	"time"

	"github.com/modhost/modhost/internal/jsonc"
)

const (
	// flushEvery is about the most that a crash loses.
	flushEvery = time.Second
	// maxWaiting bounds the entries that a slow disk leaves in memory.
	maxWaiting = 256 << 20
)

// spool takes entries from the tick without waiting, and writes them beside it. After a failure it takes no more.
type spool struct {
	path   string
	logger *slog.Logger

	// writing is held throughout a flush, and lock only briefly.
	writing, lock sync.Mutex
	file          *os.File
	// fullAt is the size at which the file takes no more, or 0. It is guarded by writing.
	fullAt  int64
	waiting pieces
	bytes   int
	err     error

	full, closing chan struct{}
	flusher       sync.WaitGroup
}

func newSpool(file *os.File, path string, logger *slog.Logger) *spool {
	s := &spool{path: path, logger: logger, file: file, full: make(chan struct{}, 1), closing: make(chan struct{})}
	s.flusher.Go(func() {
		ticker := time.NewTicker(flushEvery)
		defer ticker.Stop()
		for {
			select {
			case <-s.closing:
				return
			case <-ticker.C:
			case <-s.full:
			}
			s.flush()
		}
	})
	return s
}

func (s *spool) add(e entry, raw []byte) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.err != nil {
		return
	}
	size, err := s.waiting.add(e, raw)
	if s.bytes += size; s.bytes > maxWaiting {
		err = errors.New("the disk does not keep up")
	}
	if s.failLocked(err); len(s.waiting) > 1 && len(s.full) == 0 {
		s.full <- struct{}{}
	}
}

// addBlob waits for the disk, so it is not for the tick.
func (s *spool) addBlob(name string, from io.Reader) error {
	part := make([]byte, pieceBytes)
	for last := false; !last && !s.failed(); s.write() {
		size, err := io.ReadFull(from, part)
		if last = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !last {
			return err
		}
		s.add(entry{Blob: &blobPart{name, last}}, part[:size])
	}
	return s.failure()
}

func (s *spool) flush() {
	if s.write() {
		s.fail(s.file.Sync())
	}
}

func (s *spool) write() (wrote bool) {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.lock.Lock()
	waiting := s.waiting
	s.waiting, s.bytes = nil, 0
	s.lock.Unlock()
	if len(waiting) == 0 {
		return false
	}
	info, err := s.file.Stat()
	if err == nil && s.fullAt > 0 && info.Size() >= s.fullAt {
		err = errors.New("it has reached RecordingBytes; raise that for a longer one")
	}
	if err == nil {
		err = waiting.writeTo(s.file)
	}
	if err != nil {
		// Nothing may follow half a piece.
		s.lock.Lock()
		defer s.lock.Unlock()
		s.waiting = nil
		s.failLocked(err)
	}
	return err == nil
}

// allow lets the file grow by about so many more bytes.
func (s *spool) allow(bytes int64) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	info, err := s.file.Stat()
	if err == nil {
		s.fullAt = info.Size() + min(bytes, math.MaxInt64-info.Size())
	}
	return err
}

func (s *spool) fail(err error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.failLocked(err)
}

func (s *spool) failLocked(err error) {
	if err != nil && s.err == nil {
		s.err = jsonc.Cause(err)
		s.logger.Error("THE RECORDING HAS STOPPED; the world runs on, and the file can be replayed up to here", "file", s.path, "error", s.err.Error())
	}
}

func (s *spool) failure() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.err
}

func (s *spool) failed() bool { return s.failure() != nil }

func (s *spool) close() error {
	close(s.closing)
	s.flusher.Wait()
	s.flush()
	if s.fail(s.file.Close()); s.failed() {
		return fmt.Errorf("%s: the recording stopped early: %w", s.path, s.err)
	}
	return nil
}
