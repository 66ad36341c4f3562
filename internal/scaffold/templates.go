package scaffold

import "fmt"

const (
	group = "local"
	// sdkFolder holds the SDK in a new mod, laid out as in the repository.
	sdkFolder = "modhost"
	sdkModule = "github.com/modhost/modhost"
	goVersion = "1.26.0"
)

type template struct {
	// example is the folder to copy, and name is what its manifest and crate call it.
	example, name string
	// ids are the example's effects and conditions. All mods share those
	// namespaces, so each gets the new mod's name as a prefix.
	ids []string
	sdk []string
	// extras returns the files that the example does not have.
	extras func(packageName string) map[string]string
}

var templates = map[string]template{
	"go": {
		example: "examples/go", name: "go", ids: []string{"Starving", "Hungry"},
		sdk: []string{"LICENSE", "schema", "sdk/go/mod"},
		extras: func(module string) map[string]string {
			return map[string]string{
				".gitignore": "*.wasm\n",
				"go.mod": fmt.Sprintf("module %s\n\ngo %s\n\nrequire %s v0.0.0\n\nreplace %[3]s => ./%s\n",
					module, goVersion, sdkModule, sdkFolder),
				sdkFolder + "/go.mod": fmt.Sprintf("module %s\n\ngo %s\n", sdkModule, goVersion),
			}
		},
	},
	"rust": {
		example: "examples/rust", name: "fireflies", ids: []string{"Burnout", "Glowing"},
		sdk:    []string{"LICENSE", "sdk/rust"},
		extras: ignoring("*.wasm\n/target/\n"),
	},
	"data": {
		example: "examples/data", name: "data", ids: []string{"Frostbite", "Warmth"},
		extras: ignoring(".DS_Store\nThumbs.db\n"),
	},
}

func ignoring(patterns string) func(string) map[string]string {
	return func(string) map[string]string { return map[string]string{".gitignore": patterns} }
}
