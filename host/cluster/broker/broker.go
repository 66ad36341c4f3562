// Package broker runs a NATS server with JetStream inside the program, so that a first cluster needs nothing installed.
package broker

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// DefaultAddress is on loopback. NATS's own default is every address.
const DefaultAddress = "127.0.0.1:4222"

// Options configure [Start].
type Options struct {
	// Dir is where the records are kept.
	Dir string
	// Address defaults to the one in ConfigFile, or else [DefaultAddress]. Port 0 picks a free one.
	Address string
	// Token is what clients must give. An address that is not loopback needs it, or authentication in ConfigFile.
	Token string
	// ConfigFile is NATS's own, for TLS, accounts and routes to other servers.
	ConfigFile string
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

// Broker is a running server.
type Broker struct{ server *server.Server }

const startTimeout = 30 * time.Second

// Start returns once clients can connect. Each write is synced to disk before it is acknowledged.
func Start(options Options) (*Broker, error) {
	o, err := options.forServer()
	if err != nil {
		return nil, err
	}
	s, err := server.NewServer(o)
	if err != nil {
		return nil, fmt.Errorf("cannot start the NATS server: %w", err)
	}
	log := &logger{to: cmp.Or(options.Logger, slog.Default())}
	s.SetLogger(log, false, false)
	s.Start()
	for began := time.Now(); !s.ReadyForConnections(100 * time.Millisecond); {
		if fatal := log.fatal.Load(); fatal != nil || time.Since(began) > startTimeout {
			s.Shutdown()
			return nil, fmt.Errorf("cannot start the NATS server: %s", *cmp.Or(fatal, new("it is not ready")))
		}
	}
	return &Broker{s}, nil
}

func (options Options) forServer() (o *server.Options, err error) {
	if o = (&server.Options{}); options.ConfigFile != "" {
		if o, err = server.ProcessConfigFile(options.ConfigFile); err != nil {
			return nil, err
		}
	}
	if options.Address != "" || o.Host == "" && o.Port == 0 {
		at, err := net.ResolveTCPAddr("tcp", cmp.Or(options.Address, DefaultAddress))
		if err != nil {
			return nil, fmt.Errorf("%w; give the NATS server an address such as %s", err, DefaultAddress)
		}
		if o.Host, o.Port = "", cmp.Or(at.Port, server.RANDOM_PORT); at.IP != nil {
			o.Host = at.IP.String()
		}
	}
	o.Host, o.StoreDir, o.Authorization = cmp.Or(o.Host, "127.0.0.1"), cmp.Or(o.StoreDir, options.Dir), cmp.Or(options.Token, o.Authorization)
	o.JetStream, o.SyncAlways, o.NoSigs = true, true, true
	guarded := o.Authorization != "" || o.Username != "" || o.TLSConfig != nil && o.TLSMap || len(o.Users)+len(o.Nkeys)+len(o.TrustedOperators) > 0
	switch {
	case o.StoreDir == "":
		return nil, errors.New("the NATS server needs a folder for its records")
	case !guarded && o.Host != "localhost" && !net.ParseIP(o.Host).IsLoopback():
		return nil, fmt.Errorf("anyone who can reach NATS at %s could take any player; give it a token, or keep it on loopback", o.Host)
	}
	return o, nil
}

// URL is what a host on this machine connects to. It holds no token.
func (b *Broker) URL() string { return b.server.ClientURL() }

// Close stops the server.
func (b *Broker) Close() {
	b.server.Shutdown()
	b.server.WaitForShutdown()
}

// logger keeps the server's chatter at the debug level, and its fatal errors from ending the process.
type logger struct {
	to    *slog.Logger
	fatal atomic.Pointer[string]
}

func line(format string, args []any) string {
	return "NATS: " + strings.TrimSpace(fmt.Sprintf(format, args...))
}

func (l *logger) Noticef(format string, args ...any) { l.to.Debug(line(format, args)) }
func (l *logger) Debugf(string, ...any)              {}
func (l *logger) Tracef(string, ...any)              {}
func (l *logger) Warnf(format string, args ...any)   { l.to.Warn(line(format, args)) }
func (l *logger) Errorf(format string, args ...any)  { l.to.Error(line(format, args)) }

func (l *logger) Fatalf(format string, args ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, args...)))
	l.Errorf(format, args...)
}
