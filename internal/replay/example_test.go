package replay_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/replay"
	"github.com/modhost/modhost/internal/sandbox"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	g, err := game.LoadSound("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	file, options := filepath.Join(dir, "run.rec"), g.Options()
	recorder, err := replay.Record(g, file, options.Logger, game.AtOnce)
	if err != nil {
		log.Fatal(err)
	}
	ada := players.Identity{ID: "ada", Name: "Ada"}
	if err := game.PlayerInput.Apply(g, players.Input{Action: players.Join, Who: ada}); err != nil {
		log.Fatal(err)
	}
	g.Step()
	if err := recorder.Close(game.AtOnce); err != nil {
		log.Fatal(err)
	}

	result, err := replay.Run(context.Background(), file, replay.Options{Logger: options.Logger, Open: func(s replay.Stage) (*game.Game, func(), error) {
		options.StartFrom, options.OnLanded = s.StartFrom, s.OnLanded
		again, err := game.LoadSound(s.Dir, options)
		return again, func() { again.Close() }, err
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Tick, result.Hash == g.Hash())
	// Output: 1 true
}
