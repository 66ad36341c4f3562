package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/inspector"
	"github.com/modhost/modhost/schema"
)

// inspectorTick is small, whose 200 systems make timing as costly as it gets, with the inspector closed and open.
var inspectorTick = workload{
	name: "inspector-tick", size: small.size, unit: perTick,
	subjects: []subject{
		{name: "closed", start: startWatched(false)},
		{name: "open", against: "closed", start: startWatched(true)},
	},
}

func startWatched(open bool) func(*trial) error {
	return func(t *trial) error {
		var g *game
		wazero := func() (host.Engine, error) { return host.Wazero(), nil }
		if err := startSmall(setup{guest: rustGuest("small"), engine: wazero, define: func(opened *game) { g = opened }})(t); err != nil || !open {
			return err
		}
		client, asked := serveInspector(t, g), time.Time{}
		t.step = func() error {
			// The page asks this often, which keeps the timing on.
			if time.Since(asked) > 500*time.Millisecond {
				asked = time.Now()
				if err := client.Call(context.Background(), "status", inspector.StatusRequest{Watch: true}, new(any)); err != nil {
					return err
				}
			}
			return g.tick()
		}
		return nil
	}
}

func serveInspector(t *trial, g *game) inspector.Client {
	server := httptest.NewServer(g.Handler())
	t.cleanup(server.Close)
	return inspector.Client{URL: server.URL + inspector.Path, Secret: g.InspectorSecret()}
}

// inspectorAPI is how long the page waits for an answer, over loopback. Each entity is living and has an effect, and they lie a block apart.
var inspectorAPI = workload{
	name: "inspector-api", size: 100_000, unit: waited,
	subjects: []subject{
		inspectorCall("status", "status", `{}`),
		inspectorCall("lag", "lag", `{}`),
		inspectorCall("show", "show", `{"Entity": "0v1"}`),
		inspectorCall("find", "find", `{"Components": ["Position"]}`),
		inspectorCall("find-effect", "find", `{"Effect": "Slow"}`),
		inspectorCall("map-all", "map", `{"X0": -10, "Z0": -10, "X1": 400, "Z1": 400}`),
		inspectorCall("map-near", "map", `{"X0": 0, "Z0": 0, "X1": 43, "Z1": 43}`),
		inspectorCall("terrain", "terrain", `{"X0": -80, "Z0": -80, "X1": 80, "Z1": 80}`),
	},
}

func inspectorCall(name, call, request string) subject {
	const side = 316
	return subject{name: name, start: setup{}.then(func(t *trial, g *game) error {
		entities := g.spawnEach(t, func(i int) []ecs.Value {
			return []ecs.Value{g.Position.Value(abi.Position{X: float32(i % side), Z: float32(i / side)}), g.Living.Value(abi.Living{})}
		})
		client := serveInspector(t, g)
		t.gauge = func() (float64, error) {
			began := time.Now()
			if err := client.Call(context.Background(), call, json.RawMessage(request), new(json.RawMessage)); err != nil {
				return 0, fmt.Errorf("%s: %w", call, err)
			}
			return milliseconds(time.Since(began)), nil
		}
		return errors.Join(g.applyAll(entities, schema.AssetOf("Slow")), g.tick())
	})}
}
