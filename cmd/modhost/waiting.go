package main

import (
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/inspector"
)

// serveWithoutWorld shows the inspector, with what is wrong, until stop hands the listener back.
func (d *door) serveWithoutWorld(c *console, in *host.Inspector) (stop func()) {
	c.log.Info("the inspector shows what is wrong", "url", d.url("http")+inspector.Path)
	d.announce(c, in.Secret())
	mux := http.NewServeMux()
	in.Route(mux)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no world is running, as the mods do not load; the log and the inspector say why", http.StatusServiceUnavailable)
	})
	server := &http.Server{Handler: mux, ReadTimeout: 15 * time.Second, ErrorLog: slog.NewLogLogger(c.log.Handler(), slog.LevelDebug)}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(lent{d.Listener, d.socket}) }) // it ends when it is told to
	return func() {
		// These fail only for a socket that is broken, which the world's server then reports.
		_ = server.Close()
		serving.Wait()
		_ = d.socket.SetDeadline(time.Time{})
	}
}

// lent is a listener whose Close only interrupts it.
type lent struct {
	net.Listener
	socket *net.TCPListener
}

func (l lent) Close() error { return l.socket.SetDeadline(time.Unix(1, 0)) }
