package modbuild

import (
	"context"
	"os/exec"
	"syscall"
)

func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe does not read quotes the way that package exec writes them.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + line + `"`}
	return cmd
}

// cancelWithChildren has nothing to do: Ctrl-C reaches every process of the console.
func cancelWithChildren(*exec.Cmd) {}
