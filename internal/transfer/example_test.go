package transfer_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/netsync/wire"
)

// Package host gives each of its worlds a [transfer.Courier], which moves a player to another.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ctx, stop := context.WithCancel(context.Background())
	options := host.Options{Logger: slog.New(slog.DiscardHandler)}
	worlds, err := host.OpenWorlds(ctx, []host.NamedWorld{
		{Name: "lobby", Dir: "../../examples/data", Options: options},
		{Name: "arena", Dir: "../../examples/data", Options: options},
	}, host.WorldsOptions{Save: dir})
	if err != nil {
		log.Fatal(err)
	}
	who, lobby := host.Identity{ID: "ada", Name: "Ada"}, worlds.Host("lobby")
	lobby.Connect(who, wire.Raw, false)
	for range 2 { // players join after the first tick
		lobby.Step()
	}

	ended := make(chan error)
	go func() { ended <- worlds.Run(ctx) }()
	fmt.Println(worlds.Transfer(ctx, who.PlayerID(), "lobby", "arena", ""))
	stop()
	fmt.Println(<-ended, len(lobby.Players()), worlds.Close())
	// Output:
	// <nil>
	// <nil> 0 <nil>
}
