package scenario_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/scenario"
)

func Example() {
	report, err := scenario.Run("../../examples/data", scenario.Options{Game: game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Tests[0].Mod, report.Passed, report.Failed)
	// Output: example:data 1 0
}
