package metrics_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/metrics"
	"github.com/modhost/modhost/internal/sandbox"
)

func Example() {
	g, err := game.LoadSound("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	m := metrics.New()
	m.Beat()
	g.Step()
	m.Ticked(g, time.Millisecond, 0)

	scrape := httptest.NewRecorder()
	m.Handler().ServeHTTP(scrape, httptest.NewRequestWithContext(context.Background(), http.MethodGet, "/metrics", nil))
	for line := range strings.Lines(scrape.Body.String()) {
		if strings.HasPrefix(line, "modhost_tick_seconds_count") {
			fmt.Print(line)
		}
	}
	// Output: modhost_tick_seconds_count 1
}
