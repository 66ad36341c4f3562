package scaffold

import (
	"fmt"

	"github.com/modhost/modhost"
)

const (
	sdkModule = "github.com/modhost/modhost"
	goVersion = "1.26.0"
)

func init() {
	templates["go"] = template{
		sources: modhost.GoSources, example: "examples/go", name: "go", ids: []string{"Starving", "Hungry"},
		ignore: "*.wasm\n",
		adapt: func(files map[string]string, module string) {
			files["go.mod"] = fmt.Sprintf("module %s\n\ngo %s\n\nrequire %s v0.0.0\n\nreplace %[3]s => ./%s\n",
				module, goVersion, sdkModule, sdkFolder)
			files[sdkFolder+"/go.mod"] = fmt.Sprintf("module %s\n\ngo %s\n", sdkModule, goVersion)
		},
	}
}
