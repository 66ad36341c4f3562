package modbuild

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// cFlagsFile holds a mod's own compiler arguments, one a line. Editors that use clangd read it too.
const cFlagsFile = "compile_flags.txt"

var cFlags = []string{
	"-target", "wasm32-wasi", "-mexec-model=reactor",
	// Zig's default processor has features that came after Wasm 2.0.
	"-mcpu=mvp+bulk_memory+multivalue+mutable_globals+nontrapping_fptoint+sign_ext+simd128",
	// With -O2, Zig defines NDEBUG, which would turn assert off.
	"-O2", "-UNDEBUG", "-ffp-contract=off", "-fno-exceptions",
	"-Wl,-z,stack-size=1048576",
	// In C these are only warnings, and the SDK relies on them to tell its types apart.
	"-Werror=incompatible-pointer-types", "-Werror=enum-conversion",
}

func init() {
	compilers["c"] = compiler{
		compile: compileC, warmsCache: true,
		install: "install Zig 0.15, whose `zig cc` compiles C and C++, from https://ziglang.org/download",
	}
}

func compileC(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error) {
	sources, err := cSources(dir)
	if err != nil {
		return nil, err
	}
	ownFlags, err := readCFlags(dir)
	if err != nil {
		return nil, err
	}
	driver := "cc"
	if slices.ContainsFunc(sources, isCPlusPlus) {
		driver = "c++"
	}
	wasm, err := runToFile(dir, output, func(file string) *exec.Cmd {
		return exec.CommandContext(ctx, "zig", slices.Concat([]string{driver}, cFlags, ownFlags, sources, []string{"-o", file})...)
	})
	if err != nil {
		return nil, err
	}
	return withoutDWARF(wasm)
}

func isCPlusPlus(file string) bool {
	return slices.Contains([]string{".cpp", ".cc", ".cxx"}, path.Ext(file))
}

// cSources lists the files to compile in order of path, which is the order in which they declare their systems.
func cSources(dir string) ([]string, error) {
	var sources []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		skipped := file == "tests" || file != "." && strings.HasPrefix(path.Base(file), ".")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && skipped:
			return fs.SkipDir
		case entry.IsDir() || skipped || path.Ext(file) != ".c" && !isCPlusPlus(file):
		case strings.ContainsAny(file[:1], "-@"): // which the compiler would take for an option
			sources = append(sources, "./"+file)
		default:
			sources = append(sources, file)
		}
		return nil
	})
	if err == nil && len(sources) == 0 {
		err = errors.New("its folder has no .c or .cpp file; add one, or set Build to a command line")
	}
	return sources, err
}

func readCFlags(dir string) ([]string, error) {
	text, err := os.ReadFile(filepath.Join(dir, cFlagsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var flags []string
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		if flag := strings.TrimSpace(line); flag != "" {
			flags = append(flags, flag)
		}
	}
	return flags, nil
}
