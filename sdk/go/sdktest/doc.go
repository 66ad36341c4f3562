// Package sdktest tests the Go SDK through the host, with the mods in testdata, on every engine.
package sdktest
