package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/netsync/client"
)

// join is the wait from dialling a served world to having its terrain, at the default view radius, and every entity in view.
var join = workload{name: "join", size: 500, unit: waited, maxRounds: 5, subjects: []subject{{name: "socket", start: setup{}.then(startJoin)}}}

func startJoin(t *trial, g *game) error {
	for i := range t.size {
		g.world.Spawn(g.Position.Value(abi.Position{X: float32(i % 50), Z: float32(i / 50 % 50)}), g.Living.Value(abi.Living{}))
	}
	url, joined := g.serve(t), 0
	t.gauge = func() (float64, error) {
		ctx, stop := context.WithTimeout(context.Background(), time.Minute)
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() { g.Run(ctx) })
		joined++
		began := time.Now()
		c, err := client.Dial(ctx, url, client.Options{Name: playerName(joined)})
		if err != nil {
			return 0, err
		}
		defer c.Close()
		for err == nil && len(c.Entities()) <= min(t.size, 4000) {
			err = c.Next(ctx)
		}
		if columns := len(c.Terrain.Loaded()); err == nil && columns != 69 {
			err = fmt.Errorf("the client has %d columns", columns)
		}
		return milliseconds(time.Since(began)), err
	}
	return nil
}

// serve lets clients in on loopback, for as long as the trial lasts.
func (g *game) serve(t *trial) (url string) {
	server := httptest.NewServer(g.Handler())
	t.cleanup(server.Close)
	return server.URL
}
