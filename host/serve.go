package host

import (
	"context"
	"net"
	"net/http"
	"strings"

	"github.com/modhost/modhost/internal/gate"
	"github.com/modhost/modhost/web"
)

type (
	// Credentials are the Name, Secret and Locale of a client's Hello.
	Credentials = gate.Credentials
	// Authenticator says who a client is. Its error refuses them, and is shown to them. It is called off the tick, for many clients at once.
	Authenticator = gate.Authenticator
)

// spareConnections is room for those who are joining, or being told that the server is full.
const spareConnections = 256

func (h *Host) openGate(authenticate Authenticator) {
	if authenticate == nil {
		authenticate = gate.BySecret
	}
	h.online = h.game.Online
	h.gate = gate.New(h.online.Desk, authenticate)
	h.online.OnContent = func() {
		n := h.game.Config.Network
		h.gate.SetRules(gate.Rules{Hosts: n.Hosts, Origins: n.Origins, Connections: n.Players + spareConnections, PerAddress: n.PerAddress, Patience: n.Timeout()})
	}
}

// Handler lets clients in at any path, serves the game's page at /, the inspector at /inspector/, /healthz and /metrics.
// It refuses the names and origins that the configuration does not list.
// Use it in a server of your own; [Host.Serve] also bounds plain HTTP.
func (h *Host) Handler() http.Handler {
	pages := http.NewServeMux()
	if h.gate.OwnName != "" {
		pages.HandleFunc("/", web.ServeRoaming)
	} else {
		pages.HandleFunc("/", web.Serve)
	}
	h.routeOperators(pages)
	return h.gate.CheckHost(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			h.gate.ServeHTTP(w, r)
		} else {
			pages.ServeHTTP(w, r)
		}
	}))
}

// Serve answers clients on a listener, which may be one from [crypto/tls.NewListener], until ctx is done.
// Call it beside [Host.Run]. Those who have joined stay until [Host.Close].
func (h *Host) Serve(ctx context.Context, listener net.Listener) error {
	return h.gate.Serve(ctx, listener, h.Handler(), h.logger)
}
