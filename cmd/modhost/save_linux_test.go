package main

import (
	"fmt"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/modhost/modhost/internal/testkit"
)

func TestAFullDiskIsLoudAndLeavesTheLastGoodSave(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, dir, "mods/a/manifest.json", manifest("a", ""))
	save(t, dir, "mods/modhost.json", `{"SaveSeconds": 0.2}`)
	p := start(t, dir, "run", "mods", "--seed=0", "--json", "--listen=127.0.0.1:0")
	limitFiles := func(bytes uint64) {
		var limit unix.Rlimit
		testkit.Must(t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, nil, &limit))
		limit.Cur = min(bytes, limit.Max)
		testkit.Must(t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
	}
	const roomForTheLogAlone = 10_000
	p.await("running")
	limitFiles(roomForTheLogAlone)
	p.await("THE WORLD IS NOT BEING SAVED", "the disk is full")
	limitFiles(unix.RLIM_INFINITY)
	p.await("the world is being saved again")
	limitFiles(roomForTheLogAlone)
	p.await("THE WORLD IS NOT BEING SAVED")
	stopped := p.finish(syscall.SIGTERM, statusFailed)
	p.await("stopped", "the last good save is untouched")

	left := sim(t, dir, "--ticks=0", "--save=world")
	if want := sim(t, dir, "--ticks", fmt.Sprint(left.Tick)); left.Hash != want.Hash || left.Tick == 0 || float64(left.Tick) >= stopped["Tick"].(float64) {
		t.Errorf("it stopped at %v and left %+v, want %+v", stopped, left, want)
	}
}
