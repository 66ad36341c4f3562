package modhost

import "embed"

// GoSources is the Go example and SDK. A pattern cannot exclude, so the SDK's tests are here too.
//
//go:embed LICENSE schema/*.go sdk/go/mod/*.go
//go:embed examples/go/manifest.json examples/go/main.go examples/go/Server examples/go/tests/*.json
var GoSources embed.FS
