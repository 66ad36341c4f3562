// Package archive reads zip files that nobody has vouched for, and writes ones
// whose bytes depend on nothing but their contents.
package archive

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Limits on one zip.
const (
	// MaxEntries counts files and folders.
	MaxEntries = 50_000
	// maxSize bounds the files together, once unpacked.
	maxSize       = 512 << 20
	maxPathLength = 1024
	// A file may unpack to MaxRatio times its size. Beyond that, all files share RatioAllowance bytes.
	MaxRatio       = 50
	RatioAllowance = 16 << 20

	// maxListing bounds the reading of a zip's list of entries, which comes before they can be counted.
	maxListing = 16 << 20
	// headerSize is the least that comes before a file's data.
	headerSize    = 30
	flagEncrypted = 1
)

var errTooMany = fmt.Errorf("it has more than %d files and folders, or their names are too long", MaxEntries)

// Open checks the zip at file and returns its contents. Nothing stays open: a file is
// fetched when it is read, and fails its checksum if the zip has been changed meanwhile.
func Open(file string) (fs.FS, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	source, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	listing := &rationed{source, maxListing}
	reader, err := zip.NewReader(listing, info.Size())
	switch {
	case errors.Is(err, errTooMany) || reader != nil && len(reader.File) > MaxEntries:
		return nil, errTooMany
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // add says which path
		return nil, errors.New("it is not a zip, or only part of one")
	}
	listing.left = MaxEntries * headerSize
	z := &zipFS{file: file, entries: map[string]*entry{".": {name: ".", isDir: true}}}
	var files []*entry
	for _, f := range reader.File {
		e, err := z.add(f, info.Size())
		if err != nil {
			return nil, fmt.Errorf("its entry %.200q %w", f.Name, err)
		}
		if !e.isDir {
			files = append(files, e)
		}
	}
	if err := checkSizes(files); err != nil {
		return nil, err
	}
	return z, nil
}

// rationed fails once it has given its bytes.
type rationed struct {
	source io.ReaderAt
	left   int
}

func (r *rationed) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= len(p); r.left < 0 {
		return 0, errTooMany
	}
	return r.source.ReadAt(p, offset)
}

var absolute = regexp.MustCompile(`^(/|[A-Za-z]:)`)

// add records one entry. Its error finishes a sentence about it.
func (z *zipFS) add(f *zip.File, zipSize int64) (*entry, error) {
	name := strings.ReplaceAll(f.Name, `\`, "/")
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's own encoding, in which any byte is valid
	}
	e := &entry{name: path.Clean(name), isDir: strings.HasSuffix(name, "/") || f.Mode().IsDir()}
	switch {
	case len(name) > maxPathLength:
		return nil, fmt.Errorf("has a path longer than %d bytes", maxPathLength)
	case absolute.MatchString(name) && name != "/" || slices.Contains(strings.Split(name, "/"), ".."):
		return nil, errors.New("leads out of the mod")
	case f.Mode().Type()&^fs.ModeDir != 0:
		return nil, errors.New("is a link or a device")
	case name == "/":
		return z.entries["."], nil
	case e.isDir:
		return e, z.insert(e)
	case f.Flags&flagEncrypted != 0:
		return nil, errors.New("has a password")
	case f.Method != zip.Store && f.Method != zip.Deflate:
		return nil, errors.New("is compressed with something other than Deflate")
	case f.UncompressedSize64 > maxSize:
		return nil, fmt.Errorf("unpacks to more than %d MiB", maxSize>>20)
	}
	offset, err := f.DataOffset()
	if err != nil || offset > zipSize || f.CompressedSize64 > uint64(zipSize-offset) {
		return nil, errors.New("is damaged")
	}
	e.offset, e.packed, e.size = offset, int64(f.CompressedSize64), int64(f.UncompressedSize64)
	e.deflated, e.checksum = f.Method == zip.Deflate, f.CRC32
	return e, z.insert(e)
}

// insert also makes the folders above e, which a zip need not list.
func (z *zipFS) insert(e *entry) error {
	if other := z.entries[e.name]; other != nil {
		if other.isDir && e.isDir {
			return nil
		}
		return errors.New("takes a path that another entry has")
	}
	if len(z.entries) > MaxEntries {
		return fmt.Errorf("is one too many: the limit is %d files and folders", MaxEntries)
	}
	z.entries[e.name] = e
	above := path.Dir(e.name)
	if err := z.insert(&entry{name: above, isDir: true}); err != nil {
		return err
	}
	z.entries[above].children = append(z.entries[above].children, e)
	return nil
}

// checkSizes refuses archive bombs by the sizes that they state. Reading holds each file to its own.
func checkSizes(files []*entry) error {
	slices.SortStableFunc(files, func(a, b *entry) int { return cmp.Compare(a.offset, b.offset) })
	var total, excess int64
	for i, e := range files {
		total, excess = total+e.size, excess+max(0, e.size-MaxRatio*e.packed)
		switch {
		case i > 0 && e.offset-headerSize < files[i-1].offset+files[i-1].packed:
			return fmt.Errorf("its entries %q and %q overlap, as in an archive bomb", files[i-1].name, e.name)
		case total > maxSize:
			return fmt.Errorf("it unpacks to more than %d MiB", maxSize>>20)
		case excess > RatioAllowance:
			return fmt.Errorf("its entry %q unpacks to over %d times its size, as in an archive bomb", e.name, MaxRatio)
		}
	}
	return nil
}
