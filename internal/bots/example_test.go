package bots_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/bots"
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

	ctx, enough := context.WithCancel(ctx)
	defer enough()
	report := bots.Run(ctx, url, bots.Options{Count: 3, For: time.Minute, Progress: func(playing int) {
		if playing == 3 {
			enough()
		}
	}})
	fmt.Println(report.Connected, report.Disconnected)
	// Output: 3 0
}
