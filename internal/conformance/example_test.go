package conformance_test

import (
	"cmp"
	"fmt"
	"log"
	"log/slog"
	"os"
	"testing/fstest"

	"github.com/modhost/modhost/internal/conformance"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/tiny"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	manifest := `{"Group": "acme", "Name": "idle", "Version": "1.0.0", "Wasm": "mod.wasm"}`
	err = os.CopyFS(dir, fstest.MapFS{"manifest.json": {Data: []byte(manifest)}, "mod.wasm": {Data: tiny.Mod("rest", tiny.Nothing)}})
	if err != nil {
		log.Fatal(err)
	}
	mods, _ := pack.Find(dir, pack.Options{}, &problem.List{})

	subject := conformance.Subject{
		Mod: mods[0], Options: game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)},
		Load: func(options game.Options) (*game.Game, error) { return game.LoadSound(dir, options) },
	}
	results, _ := subject.Check(subject.Checks()[:1])
	fmt.Println(results[0].Check, "-", cmp.Or(results[0].Message, "passed"))
	// Output: conformance: has valid imports, exports, version and schemas - passed
}
