package client_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/netsync/client"
)

func Example() {
	h, err := host.Open("../../examples/data", host.Options{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer h.Close()
	server := httptest.NewServer(h.Handler())
	defer server.Close()
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	running.Go(func() { h.Run(ctx) })
	url := strings.Replace(server.URL, "http", "ws", 1)

	c, err := client.Dial(ctx, url, client.Options{Name: "Ada", Secret: client.NewSecret()})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()
	if err := c.Next(ctx); err != nil {
		log.Fatal(err)
	}
	at, _ := client.Get[abi.Position](c.Self(), "Position")
	health, _ := c.Self().Stat("Health")
	fmt.Println(c.Welcome.Name, at, health.Value)
	// Output: Ada {0 0 0} 100
}
