package scaffold

import (
	"strings"

	"github.com/modhost/modhost"
)

func init() {
	templates["rust"] = template{
		sources: modhost.RustSources, example: "examples/rust", name: "fireflies", ids: []string{"Burnout", "Glowing"},
		ignore: "*.wasm\n/target/\n",
		adapt: func(files map[string]string, crate string) {
			for _, file := range []string{"Cargo.toml", "Cargo.lock"} {
				files[file] = strings.Replace(files[file], `name = "fireflies"`, `name = "`+crate+`"`, 1)
			}
		},
	}
}
