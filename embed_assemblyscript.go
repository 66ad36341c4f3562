package modhost

import "embed"

// AssemblyScriptSources is the AssemblyScript example and SDK.
//
//go:embed LICENSE sdk/assemblyscript/modhost sdk/assemblyscript/transform sdk/assemblyscript/*.ts sdk/assemblyscript/asconfig.json
//go:embed examples/assemblyscript/assembly examples/assemblyscript/Server examples/assemblyscript/tests/*.json
//go:embed examples/assemblyscript/manifest.json examples/assemblyscript/package.json examples/assemblyscript/*config.json
var AssemblyScriptSources embed.FS
