package host

import (
	"net/http"
	"net/netip"

	"github.com/modhost/modhost/internal/inspector"
)

// Inspector is the page and the API at /inspector/ of [Host.Handler].
type Inspector = inspector.Inspector

// NewInspector returns one for [Options.Inspector].
func NewInspector() *Inspector { return inspector.New() }

// InspectorSecret is made afresh for each host. Whoever has it controls the world: a browser, by the
// link /inspector/#SECRET, and a program, by the header "Authorization: Bearer SECRET".
func (h *Host) InspectorSecret() string { return h.inspector.Secret() }

func (h *Host) attachInspector() {
	whileOpen := func(hold func(func())) func(func()) error {
		return func(work func()) (err error) {
			err = errClosed
			hold(func() {
				if !h.closed.Load() {
					work()
					err = nil
				}
			})
			return err
		}
	}
	h.metrics.Refresh(h.game, false)
	h.inspector.Loaded(nil, "")
	h.inspector.Attach(inspector.Host{
		Game: h.game, Logger: h.logger, Read: whileOpen(h.whileSound), Change: whileOpen(h.Between), Step: h.step,
		Faults: func() ([]Fault, int) { return h.faults.recent, h.faults.total },
		Paused: &h.paused, Saves: h.saving, SavesFailing: h.metrics.SavesFailing,
		Reload: h.Reload, Save: h.Save, Command: h.Command,
	})
}

func (h *Host) routeOperators(mux *http.ServeMux) {
	h.inspector.Route(mux)
	mux.HandleFunc("GET /healthz", h.metrics.ServeHealth)
	scrape := h.metrics.Handler()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if h.publicMetrics || isLocal(r) || h.inspector.Admits(r) {
			scrape.ServeHTTP(w, r)
			return
		}
		http.Error(w, "metrics are served only to this machine; its operator can allow others with --public-metrics", http.StatusForbidden)
	})
}

// isLocal reports whether a request comes from this machine, and not merely through a proxy on it that says so.
func isLocal(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && peer.Addr().IsLoopback() && r.Header.Get("Forwarded")+r.Header.Get("X-Forwarded-For")+r.Header.Get("X-Real-Ip") == ""
}
