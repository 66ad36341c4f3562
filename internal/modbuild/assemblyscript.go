package modbuild

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

func init() {
	compilers["assemblyscript"] = compiler{
		compile: compileAssemblyScript,
		install: "install Node.js from https://nodejs.org, then run `npm install` in the mod's folder or `npm install -g assemblyscript@0.28`",
	}
}

func compileAssemblyScript(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(dir, "asconfig.json")); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it has no asconfig.json; copy the one that `modhost new --lang assemblyscript` writes")
	}
	asc, err := exec.LookPath(filepath.Join(dir, "node_modules", ".bin", "asc"))
	if err != nil {
		asc = "asc"
	}
	return runToFile(dir, output, func(file string) *exec.Cmd {
		// From a relative folder, asc drops the "./" before the transform's path, and then looks for a package.
		return exec.CommandContext(ctx, asc, "--baseDir", dir, "--outFile", file, "--noColors")
	})
}
