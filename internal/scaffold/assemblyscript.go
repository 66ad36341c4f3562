package scaffold

import "github.com/modhost/modhost"

func init() {
	templates["assemblyscript"] = template{
		sources: modhost.AssemblyScriptSources, example: "examples/assemblyscript", name: "assemblyscript",
		ids: []string{"Starving", "Hungry"}, ignore: "*.wasm\n/node_modules/\n",
	}
}
