package scaffold

import (
	"strings"

	"github.com/modhost/modhost"
)

func init() {
	templates["assemblyscript"] = template{
		sources: modhost.AssemblyScriptSources, example: "examples/assemblyscript", name: "assemblyscript",
		ids: []string{"Starving", "Hungry"}, ignore: "*.wasm\n/node_modules/\n",
		adapt: func(files map[string]string, _ string) {
			// Without the dot, Node takes a path for a package.
			for _, file := range []string{"asconfig.json", "tsconfig.json"} {
				files[file] = strings.ReplaceAll(files[file], `"`+sdkFolder+"/", `"./`+sdkFolder+"/")
			}
		},
	}
}
