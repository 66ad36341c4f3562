package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"

	"github.com/modhost/modhost/host"
)

const defaultAddress = "127.0.0.1:7777"

// listenFlags is embedded in every command that serves clients.
type listenFlags struct {
	Listen  string `placeholder:"ADDR" help:"Where clients connect. The default is 127.0.0.1:7777, or a free port if that is taken. Use 0.0.0.0:7777 to let other machines in."`
	TLSCert string `name:"tls-cert" placeholder:"FILE" and:"tls" help:"A PEM certificate chain, to serve wss and https."`
	TLSKey  string `name:"tls-key" placeholder:"FILE" and:"tls" help:"The certificate's PEM key."`

	PublicMetrics bool `help:"Serve /metrics to other machines too."`
}

// door is a listener that clients will be told of.
type door struct {
	net.Listener
	socket *net.TCPListener
	// certificate is nil without TLS.
	certificate []byte

	// showSecret lets the inspector's link be printed.
	showSecret bool
	noteFile   string
	// worldSecrets holds the inspectors' secrets, if the worlds have names.
	worldSecrets map[string]string
}

// listen comes before the world is loaded, so that a wrong address costs no wait.
func (f *listenFlags) listen() (*door, error) {
	listener, err := f.bind()
	if err != nil {
		return nil, err
	}
	// What is not a terminal may be a log that others read.
	d := &door{Listener: listener, socket: listener.(*net.TCPListener), showSecret: isTerminal(os.Stdout)}
	if f.TLSCert == "" {
		return d, nil
	}
	certificate, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
	if err != nil {
		listener.Close()
		return nil, wrongCallf("--tls-cert and --tls-key: %w", err)
	}
	d.Listener, d.certificate = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}}), certificate.Certificate[0]
	return d, nil
}

func (f *listenFlags) bind() (net.Listener, error) {
	if f.Listen != "" {
		listener, err := net.Listen("tcp", f.Listen)
		if err != nil {
			return nil, wrongCallf("--listen: %w; give a free address such as %s", err, defaultAddress)
		}
		return listener, nil
	}
	if listener, err := net.Listen("tcp", defaultAddress); err == nil {
		return listener, nil
	}
	return net.Listen("tcp", "127.0.0.1:0")
}

// url returns the address with a scheme, "ws" or "http".
func (d *door) url(scheme string) string {
	if d.certificate != nil {
		scheme += "s"
	}
	if at, ok := d.Addr().(*net.TCPAddr); ok && at.IP.IsUnspecified() && strings.HasPrefix(scheme, "http") {
		return fmt.Sprintf("%s://localhost:%d", scheme, at.Port) // a browser will not open 0.0.0.0
	}
	return fmt.Sprintf("%s://%s", scheme, d.Addr())
}

// serve runs the world, lets clients in and takes the terminal's commands, until ctx is done or the listener fails.
func (d *door) serve(ctx context.Context, c *console, h *host.Host) error {
	return d.serveWith(ctx, c, h, h.Serve, h.Run)
}

// serveWith is serve for several worlds, of which h takes the terminal's commands.
func (d *door) serveWith(ctx context.Context, c *console, h *host.Host, serve func(context.Context, net.Listener) error, run func(context.Context)) (err error) {
	c.progress.end()
	c.log.Info("listening", "url", d.url("ws"))
	fmt.Fprintf(c.out, "\n    Play at %s/\n", d.url("http"))
	d.announce(c, h.InspectorSecret())
	if at, ok := d.Addr().(*net.TCPAddr); ok && !at.IP.IsLoopback() && d.certificate == nil {
		c.log.Warn("players' secrets cross the network unencrypted; use --tls-cert, or a proxy that has TLS")
	}
	ctx, stop := context.WithCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() {
		defer stop()
		err = serve(ctx, d)
	})
	serving.Go(func() { obey(ctx, c, h) })
	run(ctx)
	stop()
	serving.Wait()
	return err
}
