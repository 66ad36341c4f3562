package meter_test

import (
	"fmt"
	"log"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/meter"
	"github.com/modhost/modhost/internal/testkit/tiny"
)

// Whatever a module imports and exports, the metered one has the same one import.
func Example() {
	module, err := meter.Parse(tiny.Mod("spin", tiny.Forever))
	if err != nil {
		log.Fatal(err)
	}
	rewritten, err := module.Rewrite([]string{abi.ExportRun})
	if err != nil {
		log.Fatal(err)
	}
	metered, err := meter.Parse(rewritten)
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range []*meter.Module{module, metered} {
		fmt.Println(m.Imports[0].Module, m.Imports[0].Name, len(m.Exports))
	}
	// Output:
	// modhost submit 4
	// host call 2
}
