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
	asc := findASC(dir)
	return runToFile(dir, output, func(file string) *exec.Cmd {
		// From a relative folder, asc drops the "./" before the transform's path, and then looks for a package.
		return exec.CommandContext(ctx, asc[0], append(asc[1:], "--baseDir", dir, "--outFile", file, "--noColors")...)
	})
}

// findASC returns the start of a command line that runs the mod's own compiler, or else the one on PATH.
func findASC(dir string) []string {
	// On Windows, npm's command is a batch file, and cmd.exe would misread paths that have spaces or an &. So Node runs the script.
	folders := []string{dir}
	if global, err := exec.LookPath("asc"); err == nil {
		folders = append(folders, filepath.Dir(global))
	}
	for _, folder := range folders {
		script := filepath.Join(folder, "node_modules", "assemblyscript", "bin", "asc.js")
		if _, err := os.Stat(script); err == nil {
			return []string{"node", "--enable-source-maps", script} // without the flag, it starts Node again
		}
	}
	if own, err := exec.LookPath(filepath.Join(dir, "node_modules", ".bin", "asc")); err == nil {
		return []string{own}
	}
	return []string{"asc"}
}
