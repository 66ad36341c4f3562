// Package modhost holds the files that the modhost command copies into a new mod.
// To run mods from a Go program, see package host. To write one, see sdk/go/mod.
package modhost

import "embed"

// Sources has the example mods and the SDKs, at their paths in the repository.
//
// A pattern cannot exclude, so *[^t].go is what leaves out _test.go files. Any
// other file that ends in t.go is named; a test finds one that is forgotten.
//
//go:embed LICENSE schema/*[^t].go schema/reflect.go sdk/go/mod/*[^t].go
//go:embed sdk/rust/Cargo.toml sdk/rust/src
//go:embed examples/data
//go:embed examples/go/manifest.json examples/go/main.go examples/go/Server examples/go/tests/*.json
//go:embed examples/rust/manifest.json examples/rust/src examples/rust/Server examples/rust/tests/*.json
//go:embed examples/rust/Cargo.toml examples/rust/Cargo.lock examples/rust/.cargo/config.toml
var Sources embed.FS
