package main

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
)

func TestItSaysWhatItSees(t *testing.T) {
	h, err := host.Open("../data", host.Options{Logger: slog.New(slog.DiscardHandler)})
	testkit.Must(t, err)
	defer h.Close()
	server := httptest.NewServer(h.Handler())
	defer server.Close()
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	running.Go(func() { h.Run(ctx) })

	var out strings.Builder
	testkit.Must(t, look(ctx, &out, server.URL, "Ada", ""))
	if want := "Ada is at {0 0 0} with 100 health, and sees 1 entities\n"; out.String() != want {
		t.Errorf("it said %q, want %q", out.String(), want)
	}
}
