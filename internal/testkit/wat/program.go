//go:build !(cgo && (((linux || darwin) && (amd64 || arm64)) || (windows && amd64)) && !android && !ios)

package wat

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
)

func compile(t testing.TB, source string) ([]byte, error) {
	testkit.Need(t, "wat2wasm")
	var complaints strings.Builder
	cmd := exec.Command("wat2wasm", "-", "--output=-", "--debug-names", "--no-check", "--enable-tail-call",
		"--enable-threads", "--enable-exceptions", "--enable-multi-memory", "--enable-memory64",
		"--enable-relaxed-simd", "--enable-extended-const")
	cmd.Stdin, cmd.Stderr = strings.NewReader(source), &complaints
	wasm, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, &complaints)
	}
	return wasm, nil
}
