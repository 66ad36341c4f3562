package cluster_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/host/cluster"
	"github.com/modhost/modhost/host/cluster/broker"
)

// A host runs the broker itself, and its world joins the cluster. Other hosts would connect to the same URL.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ctx, quiet := context.Background(), slog.New(slog.DiscardHandler)
	b, err := broker.Start(broker.Options{Dir: filepath.Join(dir, "broker"), Address: "127.0.0.1:0", Logger: quiet})
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	backbone, err := cluster.Connect(ctx, b.URL(), cluster.Options{Logger: quiet})
	if err != nil {
		log.Fatal(err)
	}
	defer backbone.Close()

	lobby := host.NamedWorld{Name: "lobby", Dir: "../../examples/data", Options: host.Options{Logger: quiet}}
	worlds, err := host.OpenWorlds(ctx, []host.NamedWorld{lobby}, host.WorldsOptions{Save: dir, Backbone: backbone, URL: "wss://a.example.com"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(worlds.Names(), worlds.Close())
	// Output: [lobby] <nil>
}
