package declared_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/conformance/declared"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/tiny"
)

func Example() {
	module, err := declared.Read(tiny.Mod("rest", tiny.Nothing), game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)}, game.DefaultConfig().Limits)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(module.Systems[0].Name, module.Systems[0].Trigger == abi.TriggerTick)
	// Output: rest true
}
