package modhost

import "embed"

// ZigSources is the Zig example and SDK.
//
//go:embed LICENSE sdk/zig/modhost.zig sdk/zig/modhost/*.zig
//go:embed examples/zig/manifest.json examples/zig/*.zig examples/zig/build.args examples/zig/Server examples/zig/tests/*.json
var ZigSources embed.FS
