package modbuild

import (
	"bytes"
	"context"
	"os"
	"os/exec"
)

func init() {
	compilers["go"] = compiler{compile: compileGo, install: "install Go from https://go.dev/dl", warmsCache: true}
}

func compileGo(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error) {
	return runToFile(dir, output, func(file string) *exec.Cmd {
		// The linker's -s would also drop the names that stack traces need.
		cmd := exec.CommandContext(ctx, "go", "build", "-buildmode=c-shared", "-trimpath", "-ldflags=-w -buildid=", "-o", file, ".")
		// An empty GOFLAGS would fall back on the one saved by `go env -w`.
		cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GO111MODULE=on", "GOWORK=off", "GOFLAGS=-buildvcs=false")
		return cmd
	})
}
