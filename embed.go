// Package modhost holds the files that the modhost command writes out: the shipped game,
// and for each language, its example and its SDK, at their paths in the repository.
// To run mods from a Go program, see package host. To write one, see sdk/go/mod.
package modhost

import "embed"

// DataSources is the example that has no code.
//
//go:embed examples/data
var DataSources embed.FS
