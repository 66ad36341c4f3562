package check_test

import (
	"fmt"
	"log"
	"log/slog"
	"slices"

	"github.com/modhost/modhost/internal/check"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
)

func Example() {
	report, err := check.Run("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Mods[0].ID, report.Errors, report.Scenarios, slices.Contains(report.Assets.Effects, "Frostbite"))
	// Output: example:data [] 1 true
}
