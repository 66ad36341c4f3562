package gate

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"

	"github.com/modhost/modhost/internal/players"
)

// Serve answers HTTP on a listener until ctx is done, within the rules.
func (g *Gate) Serve(ctx context.Context, listener net.Listener, handler http.Handler, logger *slog.Logger) error {
	patience := g.rules.Load().Patience
	lobby := &lobby{gate: g, conns: map[net.Conn]string{}, counts: map[string]int{}}
	server := &http.Server{
		Handler: handler, ConnState: lobby.track, MaxHeaderBytes: 16 << 10,
		ReadHeaderTimeout: patience, ReadTimeout: patience, WriteTimeout: 3 * patience, IdleTimeout: 3 * patience,
		// Anyone can cause these lines, as by a failed TLS handshake.
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// lobby bounds the connections that have not become WebSockets, which the census counts.
type lobby struct {
	gate   *Gate
	lock   sync.Mutex
	conns  map[net.Conn]string
	counts map[string]int
}

func (l *lobby) track(conn net.Conn, state http.ConnState) {
	l.lock.Lock()
	defer l.lock.Unlock()
	switch network, counted := l.conns[conn]; {
	case state == http.StateNew:
		rules := l.gate.rules.Load()
		network := players.Network(conn.RemoteAddr().String())
		if len(l.conns) >= rules.Connections || network != "" && l.counts[network] >= 2*rules.PerAddress {
			_ = innermost(conn).Close()
			return
		}
		l.conns[conn] = network
		l.counts[network]++
	case counted && (state == http.StateHijacked || state == http.StateClosed):
		delete(l.conns, conn)
		if l.counts[network]--; l.counts[network] == 0 {
			delete(l.counts, network)
		}
	}
}
