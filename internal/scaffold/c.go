package scaffold

import "github.com/modhost/modhost"

func init() {
	templates["c"] = template{
		sources: modhost.CSources, example: "examples/c", name: "c", ids: []string{"Starving", "Hungry"},
		ignore: "*.wasm\n/.cache/\n",
	}
}
