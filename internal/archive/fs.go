package archive

import (
	"bytes"
	"compress/flate"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"sync"
	"time"
)

var errDamaged = errors.New("it does not have the size and checksum that the zip states; the zip is damaged, or was replaced while it loaded")

// zipFS is the index of a zip, by clean path. It is safe for concurrent use.
type zipFS struct {
	file    string
	entries map[string]*entry
}

func (z *zipFS) Open(name string) (fs.File, error) {
	e := z.entries[name]
	if e == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return &openFile{zipFile: z.file, entry: e, unlisted: e.children}, nil
}

// entry is a file or a folder, and its fs.FileInfo.
type entry struct {
	name     string
	isDir    bool
	children []*entry

	offset, packed, size int64
	deflated             bool
	checksum             uint32
}

func (e *entry) Name() string       { return path.Base(e.name) }
func (e *entry) Size() int64        { return e.size }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.isDir }
func (e *entry) Sys() any           { return nil }

func (e *entry) Mode() fs.FileMode {
	if e.isDir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

// inflaters are kept because each is many times the size of a usual asset.
var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// unpack reads at most one byte more than the stated size.
func (e *entry) unpack(zipFile string) ([]byte, error) {
	source, err := os.Open(zipFile)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	var stream io.Reader = io.NewSectionReader(source, e.offset, e.packed)
	if e.deflated {
		inflater := inflaters.Get()
		defer inflaters.Put(inflater)
		if err := inflater.(flate.Resetter).Reset(stream, nil); err != nil {
			return nil, err
		}
		stream = inflater.(io.Reader)
	}
	data := make([]byte, e.size+1)
	n, _ := io.ReadFull(stream, data) // whatever cuts it short fails the checks
	if int64(n) != e.size || crc32.ChecksumIEEE(data[:n]) != e.checksum {
		return nil, errDamaged
	}
	return data[:n], nil
}

type openFile struct {
	zipFile string
	entry   *entry
	// content is nil until the first Read, so that a caller can refuse a file by its size.
	content  *bytes.Reader
	unlisted []*entry
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *openFile) Close() error               { return nil }

func (f *openFile) Read(p []byte) (int, error) {
	if f.entry.isDir {
		return 0, errors.New("it is a folder")
	}
	if f.content == nil {
		data, err := f.entry.unpack(f.zipFile)
		if err != nil {
			return 0, err
		}
		f.content = bytes.NewReader(data)
	}
	return f.content.Read(p)
}

func (f *openFile) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case !f.entry.isDir:
		return nil, errors.New("it is not a folder")
	case n <= 0:
		n = len(f.unlisted)
	case len(f.unlisted) == 0:
		return nil, io.EOF
	}
	list := make([]fs.DirEntry, min(n, len(f.unlisted)))
	for i := range list {
		list[i] = fs.FileInfoToDirEntry(f.unlisted[i])
	}
	f.unlisted = f.unlisted[len(list):]
	return list, nil
}
