package cluster_test

import (
	"context"
	"errors"
	"log"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/host/cluster"
)

// This needs a NATS server. Package broker has an example that starts one.
func Example() {
	ctx := context.Background()
	backbone, err := cluster.Connect(ctx, "nats://127.0.0.1:4222", cluster.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer backbone.Close()
	worlds, err := host.OpenWorlds(ctx, []host.NamedWorld{{Name: "lobby", Dir: "mods"}},
		host.WorldsOptions{Save: "saves", Backbone: backbone, URL: "wss://a.example.com"})
	if err != nil {
		log.Fatal(err)
	}
	log.Print(errors.Join(worlds.Run(ctx), worlds.Close()))
}
