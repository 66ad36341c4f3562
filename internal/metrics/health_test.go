package metrics_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/metrics"
)

func TestHealthTellsOfFailingSavesWithoutFailing(t *testing.T) {
	m := metrics.New()
	for _, err := range []error{errors.New("/srv/world: the disk is full"), nil} {
		m.Saved(game.Saved{}, err)
		got := httptest.NewRecorder()
		m.ServeHealth(got, nil)
		if text := got.Body.String(); got.Code != http.StatusOK || strings.Contains(text, "saves are failing") != (err != nil) || strings.Contains(text, "/srv") {
			t.Errorf("after %v, got %d %q", err, got.Code, text)
		}
	}
}
