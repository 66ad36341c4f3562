//go:build unix

package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
)

func TestRunTakesCommandsAndOutlivesItsInput(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), giveUp)
	defer cancel()
	var log strings.Builder
	cmd := exec.CommandContext(ctx, "modhost", "run", t.TempDir(), "--listen", "127.0.0.1:0")
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = t.TempDir(), append(os.Environ(), testEnv...), strings.NewReader("\nlst\r\n/list"), &log
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	var printed string
	for lines := bufio.NewScanner(out); !strings.Contains(printed, "Online") && lines.Scan(); {
		printed += lines.Text() + "\n"
	}
	testkit.Must(t, cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); err != nil || !strings.Contains(printed, "Play at http://127.0.0.1:") || !strings.HasSuffix(printed, "\nOnline (0):\n") || !strings.Contains(log.String(), "Did you mean /list?") {
		t.Errorf("it printed %q, and ended with %v:\n%s", printed, err, &log)
	}
}
