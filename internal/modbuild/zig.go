package modbuild

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// zigArguments is the mod's file of compiler arguments. A build.zig would itself have to be compiled first.
const zigArguments = "build.args"

func init() {
	compilers["zig"] = compiler{compile: compileZig, install: "install Zig 0.15 from https://ziglang.org/download", warmsCache: true}
}

func compileZig(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error) {
	if _, err := os.Stat(filepath.Join(dir, zigArguments)); err != nil {
		return nil, fmt.Errorf("%w; copy that file from a mod made by `modhost new --lang zig`, or set Build to a command line", err)
	}
	wasm, err := runToFile(dir, output, func(file string) *exec.Cmd {
		// Beside a build.zig, the default cache would be inside the mod.
		return exec.CommandContext(ctx, "zig", "build-exe", "@"+zigArguments, "-femit-bin="+file, "--cache-dir", filepath.Dir(file))
	})
	if err != nil {
		return nil, err
	}
	return withoutDWARF(wasm)
}

// withoutDWARF drops debugging information, which is most of the file and holds the
// builder's own paths. Zig's -fstrip would also drop the names that stack traces need.
func withoutDWARF(wasm []byte) ([]byte, error) {
	const preamble, customSection = "\x00asm\x01\x00\x00\x00", 0
	broken := errors.New("zig did not write a Wasm module; keep `-target wasm32-wasi` in " + zigArguments)
	rest, ok := bytes.CutPrefix(wasm, []byte(preamble))
	if !ok {
		return nil, broken
	}
	kept := []byte(preamble)
	for len(rest) > 0 {
		size, width := binary.Uvarint(rest[1:])
		if width <= 0 || size > uint64(len(rest)-1-width) {
			return nil, broken
		}
		section := rest[:1+width+int(size)]
		content := section[1+width:]
		_, nameAt := binary.Uvarint(content)
		if section[0] != customSection || !bytes.HasPrefix(content[max(nameAt, 0):], []byte(".debug_")) {
			kept = append(kept, section...)
		}
		rest = rest[len(section):]
	}
	return kept, nil
}
