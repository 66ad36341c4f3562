package modhost

import "embed"

// RustSources is the Rust example and SDK.
//
//go:embed LICENSE sdk/rust/Cargo.toml sdk/rust/src
//go:embed examples/rust/manifest.json examples/rust/src examples/rust/Server examples/rust/tests/*.json
//go:embed examples/rust/Cargo.toml examples/rust/Cargo.lock examples/rust/.cargo/config.toml
var RustSources embed.FS
