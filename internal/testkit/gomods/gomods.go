// Package gomods forwards to package modtest.
package gomods

import "github.com/modhost/modhost/internal/testkit/modtest"

// Build is [modtest.Install].
func Build(dir string, mods ...string) error { return modtest.Install(dir, mods...) }
