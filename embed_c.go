package modhost

import "embed"

// CSources is the C example and SDK.
//
//go:embed LICENSE sdk/c/modhost.h
//go:embed examples/c/manifest.json examples/c/compile_flags.txt examples/c/main.c examples/c/Server examples/c/tests/*.json
var CSources embed.FS
