package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/modhost/modhost/internal/problem"
)

// ReadBytes reads a regular file of at most limit bytes. It opens nothing else,
// since a pipe or a device may never end. Its errors do not repeat the name.
func ReadBytes(fsys fs.FS, name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, Cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > limit:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, Cause(err)
	}
	defer file.Close()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, Cause(err)
}

// Cause strips the operation and the path from a file system's error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return Cause(pathErr.Err)
	}
	return err
}

// Text returns a file's content as UTF-8 in which every line, the last too, ends in \n.
func Text(file string, data []byte, problems *problem.List) ([]byte, bool) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		problems.Errorf(problem.Place{File: file, Line: 1}, "the file is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8")
		return nil, false
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if at := bytes.Index(text, []byte(string(utf8.RuneError))); at >= 0 {
		problems.Warnf(problem.Place{File: file, Line: lineAt(text, at)}, "a character here is not UTF-8, and reads as %c; save the file as UTF-8", utf8.RuneError)
	}
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return text, true
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
