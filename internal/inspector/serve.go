package inspector

import (
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modhost/modhost/internal/operator"
	"github.com/modhost/modhost/web"
)

// Path is where a host serves its inspector.
const Path = "/inspector/"

// maxRequest is room for a spawn with several of the largest components.
const maxRequest = 1 << 20

//go:embed static
var static embed.FS

// Failure is the answer to a call that did not succeed.
type Failure struct{ Error string }

// Route adds the page and the API to a mux.
func (in *Inspector) Route(mux *http.ServeMux) {
	mux.HandleFunc(strings.TrimSuffix(Path, "/"), func(w http.ResponseWriter, _ *http.Request) {
		// The mux's own redirect is to an absolute path, which would lose any prefix.
		w.Header().Set("Location", Path[1:])
		w.WriteHeader(http.StatusFound)
	})
	mux.Handle(Path, http.StripPrefix(strings.TrimSuffix(Path, "/"), http.HandlerFunc(servePage)))
	calls := in.calls()
	mux.HandleFunc(Path+"api/{call}", func(w http.ResponseWriter, r *http.Request) { in.serveCall(w, r, calls[r.PathValue("call")]) })
}

func servePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	if r.URL.Path == "/theme.css" || r.URL.Path == "/icon.svg" {
		web.Serve(w, r)
	} else {
		web.ServeFrom(static, w, r)
	}
}

// call reads its request from a body.
type call func(body io.Reader) (any, error)

func (in *Inspector) calls() map[string]call {
	return map[string]call{
		"status": typed(in.status), "catalog": typed(in.catalog), "problems": typed(in.report), "logs": typed(in.logs.read),
		"map": typed(in.mapView), "terrain": typed(in.terrainView), "find": typed(in.find), "show": typed(in.show),
		"lag": typed(in.lagReport), "network": typed(in.network),

		"pause": control(in, pause), "resume": control(in, resume), "step": control(in, step),
		"reload": control(in, reload), "save": control(in, save), "command": control(in, command),

		"spawn": change(in, operator.Spawn), "despawn": change(in, operator.Despawn), "set": change(in, operator.Set), "stat": change(in, operator.SetStat),
		"apply": change(in, operator.ApplyEffect), "remove": change(in, operator.RemoveEffect), "lift": change(in, operator.Lift),
	}
}

func typed[Request, Answer any](answer func(Request) (Answer, error)) call {
	return func(body io.Reader) (any, error) {
		var request Request
		decoder := json.NewDecoder(body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&request); err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("the request cannot be read: %w", err)
		}
		return answer(request)
	}
}

// Admits reports whether a request shows the secret.
func (in *Inspector) Admits(r *http.Request) bool {
	return subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+in.secret)) == 1
}

// serveCall takes even reads by POST, for which browsers say where a request comes from.
func (in *Inspector) serveCall(w http.ResponseWriter, r *http.Request, answer call) {
	reply := func(status int, value any) {
		header := w.Header()
		header.Set("Content-Type", "application/json")
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(value) // only a client that has gone makes it fail
	}
	switch {
	case new(http.CrossOriginProtection).Check(r) != nil:
		reply(http.StatusForbidden, Failure{"the inspector takes no calls from other sites"})
	case !in.Admits(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		reply(http.StatusUnauthorized, Failure{"the secret is missing or wrong; each run has a new one, which `modhost ctl link` prints"})
	case answer == nil:
		reply(http.StatusNotFound, Failure{"there is no such call"})
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		reply(http.StatusMethodNotAllowed, Failure{"every call is a POST"})
	default:
		if value, err := answer(http.MaxBytesReader(w, r.Body, maxRequest)); errors.Is(err, errNoWorld) {
			reply(http.StatusServiceUnavailable, Failure{err.Error()})
		} else if err != nil {
			reply(http.StatusBadRequest, Failure{err.Error()})
		} else {
			reply(http.StatusOK, value)
		}
	}
}
