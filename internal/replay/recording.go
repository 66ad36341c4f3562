package replay

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
)

// Limits on what a recording may unpack to.
const (
	// Its blobs may take blobAllowance, and blobRatio times the file's size. A part counts as leastPartBytes or more.
	blobAllowance  = 256 << 20
	blobRatio      = 50
	leastPartBytes = 4096
	// maxTickBytes bounds the inputs of one tick, and maxLoadBytes the descriptions of all loads.
	maxTickBytes = 256 << 20
	maxLoadBytes = 256 << 20
	// entryOverhead is what an entry takes in memory, besides its data.
	entryOverhead = 256
)

var validBlob = regexp.MustCompile(`^([0-9a-f]{64}|` + startBlob + `)$`)

// recording is a file that has been read through once, with its blobs in a temporary folder.
type recording struct {
	path, dir string
	begin     *begin
	// loads starts with that of begin.
	loads []*load
	// outcomes counts those after begin, so that a file which is still growing is replayed as it was found.
	outcomes int
	// ending is nil if the file has its End, and otherwise says why not.
	ending error

	whole     map[string]bool
	blobBytes int64
	loadBytes int
}

func scan(path string) (*recording, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.kind != recordingKind {
		return nil, fmt.Errorf("%s is a fault file, not a recording", path)
	}
	r := &recording{path: path, whole: map[string]bool{}}
	if r.dir, err = os.MkdirTemp("", "modhost-replay-"); err != nil {
		return nil, err
	}
	if err := r.read(file); err != nil {
		r.close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func (r *recording) close() { _ = os.RemoveAll(r.dir) } // it is temporary

func (r *recording) blob(name string) string { return filepath.Join(r.dir, name+".zip") }

func (r *recording) read(file *reader) (err error) {
	for ended := false; !ended && err == nil; {
		var e entry
		var raw []byte
		if raw, err = file.next(&e); err == nil {
			ended, err = e.End != nil, r.note(&e, raw, file)
		}
	}
	if errors.Is(err, io.EOF) {
		err = errCut
	}
	if r.ending = err; err != nil && !errors.Is(err, errCut) && !errors.Is(err, errDamaged) {
		return err
	}
	if r.begin == nil || !r.whole[startBlob] {
		return fmt.Errorf("%w before the world that it starts from, so nothing can be replayed", orDamaged(err))
	}
	return nil
}

func orDamaged(err error) error {
	if err == nil {
		return errDamaged
	}
	return err
}

func (r *recording) note(e *entry, raw []byte, file *reader) error {
	switch {
	case e.Blob != nil:
		return r.extract(e.Blob, raw, blobAllowance+blobRatio*file.size)
	case (e.Begin == nil) == (r.begin == nil):
		return errDamaged
	case e.Begin != nil:
		err := r.noteLoad(&e.Begin.Load, file.entryBytes)
		if err == nil {
			r.begin = e.Begin
		}
		return err
	case e.Reload != nil:
		return r.noteLoad(e.Reload, file.entryBytes)
	case e.Tick != nil || e.End != nil:
		r.outcomes++
	}
	return nil
}

func (r *recording) noteLoad(l *load, size int) error {
	if r.loadBytes += size + entryOverhead; r.loadBytes > maxLoadBytes {
		return errors.New("it has too many reloads")
	}
	for _, mod := range l.Mods {
		if !r.whole[mod.Blob] {
			return errDamaged
		}
	}
	r.loads = append(r.loads, l)
	return nil
}

func (r *recording) extract(part *blobPart, data []byte, limit int64) error {
	if !validBlob.MatchString(part.Name) || r.whole[part.Name] {
		return errDamaged
	}
	if r.blobBytes += int64(max(len(data), leastPartBytes)); r.blobBytes > limit {
		return fmt.Errorf("its mods and world unpack to more than %d times its size", blobRatio)
	}
	file, err := os.OpenFile(r.blob(part.Name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	r.whole[part.Name] = part.Last
	return errors.Join(err, file.Close())
}

// step is an input or a reload, with its raw bytes.
type step struct {
	entry
	raw []byte
}

// nextTick returns what leads to the next outcome, and that entry.
func nextTick(file *reader) (steps []step, last entry, err error) {
	for bytes := 0; ; {
		var s step
		switch s.raw, err = file.next(&s.entry); {
		case err != nil:
			return nil, last, err
		case s.Blob != nil || s.Begin != nil:
		case s.Reload == nil && (s.Tick != nil || s.End != nil):
			return steps, s.entry, nil
		default:
			if bytes += file.entryBytes + entryOverhead; bytes > maxTickBytes {
				return nil, last, fmt.Errorf("one tick has more than %d bytes of input", maxTickBytes)
			}
			s.raw = append([]byte(nil), s.raw...)
			steps = append(steps, s)
		}
	}
}
