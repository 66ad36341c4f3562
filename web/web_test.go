package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modhost/modhost/web"
)

func TestOnlyThePagesFilesAreServedAndAllAreGuarded(t *testing.T) {
	for path, want := range map[string]string{
		"/": "text/html", "/theme.css": "text/css", "/icon.svg": "image/svg+xml", "/client/index.js": "text/javascript",
		"/client": "", "/client/": "", "/../web.go": "", "/missing.js": "",
	} {
		w := httptest.NewRecorder()
		web.Serve(w, httptest.NewRequest(http.MethodGet, path, nil))
		if kind := w.Header().Get("Content-Type"); (w.Code == http.StatusNotFound) != (want == "") || !strings.HasPrefix(kind, want) {
			t.Errorf("%s: status %d, type %s", path, w.Code, kind)
		}
		policy := w.Header().Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || w.Header().Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s has the headers %v", path, w.Header())
		}
	}
}
