package scaffold

import "github.com/modhost/modhost"

func init() {
	templates["zig"] = template{
		sources: modhost.ZigSources, example: "examples/zig", name: "zig", ids: []string{"Starving", "Hungry"},
		ignore: "*.wasm\n/.zig-cache/\n",
	}
}
