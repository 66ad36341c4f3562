//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

// readInBackground makes a background job's read of its terminal fail with EIO. Otherwise the read would stop the process.
func readInBackground() { signal.Ignore(syscall.SIGTTIN) }
