package main

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/modhost/modhost/internal/testkit"
)

func TestAFullDiskStopsTheRecordingAndNotTheWorld(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, dir, "mods/a/manifest.json", manifest("a", ""))
	p := start(t, dir, "dev", "mods", "--json", "--listen=127.0.0.1:0", "--record=mods/run.replay")
	p.await("recording", "running")
	size := func() uint64 {
		info, err := os.Stat(filepath.Join(dir, "mods/run.replay"))
		testkit.Must(t, err)
		return uint64(info.Size())
	}
	atFirst := size()
	eventually(t, func() bool { return size() > atFirst }, p.logged)
	limit := unix.Rlimit{Cur: size() + 10, Max: size() + 10}
	testkit.Must(t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
	p.await("THE RECORDING HAS STOPPED")
	save(t, dir, "mods/b/manifest.json", manifest("b", ""))
	p.await("reloaded")
	p.finish(syscall.SIGTERM, 0)

	replayed := start(t, dir, "replay", "mods/run.replay", "--json")
	<-replayed.exited
	replayed.await("the file is cut short")
	if status := replayed.cmd.ProcessState.ExitCode(); status != 0 {
		t.Errorf("status %d: %s", status, &replayed.stdout)
	}
}
