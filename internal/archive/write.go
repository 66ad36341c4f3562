package archive

import (
	"archive/zip"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
)

const (
	// firstDay is 1 January 1980, as a zip spells it.
	firstDay = 1<<5 | 1
	flagUTF8 = 1 << 11
	// version is 2.0, which every tool reads.
	version = 20
	// madeOnUnix stops Info-ZIP from taking names for DOS text, and calls for a mode.
	madeOnUnix = 3 << 8
	plainFile  = 0o100644 << 16
)

// Write writes a zip of the named files, whose contents come from read.
// It compresses nothing, because what Deflate writes changes between releases of Go.
func Write(w io.Writer, names []string, read func(name string) ([]byte, error)) error {
	z := zip.NewWriter(w)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if strings.Contains(name, `\`) {
			return fmt.Errorf("%q has a backslash, which a zip takes for a slash; rename it", name)
		}
		data, err := read(name)
		if err != nil {
			return err
		}
		// A raw entry has its sizes in front, where readers that stream need them.
		file, err := z.CreateRaw(&zip.FileHeader{
			Name: name, Flags: flagUTF8, CreatorVersion: madeOnUnix | version, ReaderVersion: version, ExternalAttrs: plainFile,
			ModifiedDate: firstDay, // CreateRaw ignores Modified
			CRC32:        crc32.ChecksumIEEE(data), CompressedSize64: uint64(len(data)), UncompressedSize64: uint64(len(data)),
		})
		if err != nil {
			return err
		}
		if _, err := file.Write(data); err != nil {
			return err
		}
	}
	return z.Close()
}
