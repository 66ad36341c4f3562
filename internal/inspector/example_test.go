package inspector_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/inspector"
)

// A client calls the API that the page uses.
func Example() {
	h, err := host.Open("../../examples/data", host.Options{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer h.Close()
	server := httptest.NewServer(h.Handler())
	defer server.Close()
	h.World().Spawn(h.Position.Value(abi.Position{}))
	h.Step()

	var status inspector.Status
	c := inspector.Client{URL: server.URL + inspector.Path, Secret: h.InspectorSecret(), HTTP: server.Client()}
	err = c.Call(context.Background(), "status", inspector.StatusRequest{}, &status)
	fmt.Println(status.Tick, status.Entities, status.Mods, err)
	// Output: 1 1 [example:data] <nil>
}
