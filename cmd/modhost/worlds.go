package main

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/host/cluster"
	"github.com/modhost/modhost/host/cluster/broker"
	"github.com/modhost/modhost/internal/travel"
)

// clusterFlags make `run` serve named worlds.
type clusterFlags struct {
	World       []string      `group:"Several worlds" sep:"none" placeholder:"NAME[=DIR]" help:"Run a named world, saved in that folder of --save, with the mods in DIR if it is given. Repeat it for more. New players start in the first."`
	Advertise   string        `group:"Several worlds" placeholder:"URL" help:"How clients reach this host, such as wss://a.example.com. The default is the address of --listen."`
	DrainTo     string        `group:"Several worlds" placeholder:"WORLD" help:"Before stopping, move every player to this world of another host."`
	RescueAfter time.Duration `group:"Several worlds" placeholder:"DURATION" help:"Let in a player whose world has been down this long, as it last saved them. That can copy items, so the default is never."`

	NATS         string `group:"NATS" name:"nats" env:"MODHOST_NATS" placeholder:"URL" help:"Join other hosts through these NATS servers, with commas between."`
	NATSEmbed    bool   `group:"NATS" name:"nats-embed" help:"Run a NATS server in this process, and join through it."`
	NATSListen   string `group:"NATS" name:"nats-listen" placeholder:"ADDR" help:"That server's address. The default is 127.0.0.1:4222."`
	NATSConfig   string `group:"NATS" name:"nats-config" placeholder:"FILE" help:"That server's own configuration, for TLS, accounts and routes."`
	NATSToken    string `group:"NATS" name:"nats-token" env:"MODHOST_NATS_TOKEN" placeholder:"TOKEN" help:"The token to give, and that an embedded server asks for."`
	NATSCreds    string `group:"NATS" name:"nats-creds" placeholder:"FILE" help:"A credentials file."`
	NATSCA       string `group:"NATS" name:"nats-ca" placeholder:"FILE" help:"The PEM certificates that sign the servers'."`
	NATSCert     string `group:"NATS" name:"nats-cert" and:"nats-tls" placeholder:"FILE" help:"A PEM client certificate."`
	NATSKey      string `group:"NATS" name:"nats-key" and:"nats-tls" placeholder:"FILE" help:"Its PEM key."`
	NATSName     string `group:"NATS" name:"nats-name" placeholder:"NAME" help:"Keeps apart clusters that share an account. The default is modhost."`
	NATSReplicas int    `group:"NATS" name:"nats-replicas" placeholder:"N" help:"How many servers keep the records, when they are first made. The default is 3 in a cluster of servers."`
}

// drainPatience is how long a host that is stopping keeps trying to move its players off.
const drainPatience = 10 * time.Minute

func (f *clusterFlags) clustered() bool { return f.NATS != "" || f.NATSEmbed }

func (f *clusterFlags) checkCluster() error {
	switch {
	case len(f.World) == 0 && (f.clustered() || f.Advertise != ""):
		return wrongCallf("a world needs a name to be one of several; give one, as in --world lobby")
	case !f.NATSEmbed && f.NATSListen+f.NATSConfig != "":
		return wrongCallf("--nats-listen and --nats-config are for --nats-embed")
	case !f.clustered() && (f.DrainTo+f.NATSCreds+f.NATSCA+f.NATSCert+f.NATSName != "" || f.RescueAfter != 0 || f.NATSReplicas != 0):
		return wrongCallf("--drain-to, --rescue-after and the --nats- flags are for several hosts; give --nats or --nats-embed too")
	case f.RescueAfter < 0 || f.NATSReplicas < 0 || f.NATSReplicas > 5:
		return wrongCallf("--rescue-after must not be negative, and --nats-replicas must be from 1 to 5")
	}
	return nil
}

func (r *runCommand) namedWorlds(options host.Options) (worlds []host.NamedWorld, err error) {
	for _, flag := range r.World {
		name, dir, _ := strings.Cut(flag, "=")
		if err := travel.CheckName(name); err != nil {
			return nil, wrongCallf("--world: %w", err)
		}
		if name == r.DrainTo {
			return nil, wrongCallf("--drain-to must name a world of another host")
		}
		dir = cmp.Or(dir, r.Dir)
		if err := checkFolder(dir); err != nil {
			return nil, err
		}
		options.Save, options.FaultDir = "", filepath.Join(r.Save, name, "faults")
		worlds = append(worlds, host.NamedWorld{Name: name, Dir: dir, Options: options})
	}
	return worlds, nil
}

// connect returns nil for a host that is alone.
func (r *runCommand) connect(c *console) (_ host.Backbone, disconnect func(), err error) {
	urls, stopBroker := r.NATS, func() {}
	if !r.clustered() {
		return nil, stopBroker, nil
	}
	if r.NATSEmbed {
		// No world's name has a dot.
		b, err := broker.Start(broker.Options{Dir: filepath.Join(r.Save, "nats.d"), Address: r.NATSListen, Token: r.NATSToken, ConfigFile: r.NATSConfig, Logger: c.log})
		if err != nil {
			return nil, nil, wrongCallf("--nats-embed: %w", err)
		}
		urls, stopBroker = cmp.Or(urls, b.URL()), b.Close
		c.log.Info("NATS is listening", "url", b.URL())
	} else {
		c.log.Info("unless it is embedded, NATS needs `sync_interval: always`, or a power failure can lose two minutes of moves")
	}
	backbone, err := cluster.Connect(context.Background(), urls, cluster.Options{Name: r.NATSName, Replicas: r.NATSReplicas, NATS: r.natsOptions(), Logger: c.log})
	if err != nil {
		stopBroker()
		return nil, nil, err
	}
	return backbone, func() { backbone.Close(); stopBroker() }, nil
}

func (f *clusterFlags) natsOptions() (options []nats.Option) {
	add := func(given string, option nats.Option) {
		if given != "" {
			options = append(options, option)
		}
	}
	add(f.NATSToken, nats.Token(f.NATSToken))
	add(f.NATSCreds, nats.UserCredentials(f.NATSCreds))
	add(f.NATSCA, nats.RootCAs(f.NATSCA))
	add(f.NATSCert, nats.ClientCert(f.NATSCert, f.NATSKey))
	return options
}

func (r *runCommand) advertised(d *door) (string, error) {
	if r.Advertise != "" || !r.clustered() {
		return r.Advertise, nil
	}
	if d.Addr().(*net.TCPAddr).IP.IsUnspecified() {
		return "", wrongCallf("other hosts cannot send clients to %s; say how they reach this one, as in --advertise wss://a.example.com", d.Addr())
	}
	return d.url("ws"), nil
}

func (r *runCommand) runWorlds(c *console, d *door, options host.Options, reloads <-chan os.Signal) error {
	list, err := r.namedWorlds(options)
	url, urlErr := r.advertised(d)
	if err := cmp.Or(err, urlErr); err != nil {
		return err
	}
	backbone, disconnect, err := r.connect(c)
	if err != nil {
		return err
	}
	defer disconnect()
	worlds, err := host.OpenWorlds(context.Background(), list, host.WorldsOptions{Save: r.Save, Backbone: backbone, URL: url, Timing: host.Timing{RescueAfter: r.RescueAfter}})
	if err != nil {
		return err
	}
	defer worlds.Close()
	ctx := c.untilSignal()
	var hosts []*host.Host
	d.worldSecrets = map[string]string{}
	for _, name := range worlds.Names() {
		h, flags := worlds.Host(name), r.recordFlags
		if hosts, d.worldSecrets[name] = append(hosts, h), h.InspectorSecret(); flags.Record != "" {
			flags.Record += "." + name
		}
		if err := flags.record(h); err != nil {
			return err
		}
	}
	// The worlds run on while they are drained.
	running, stop := context.WithCancel(context.Background())
	var helpers sync.WaitGroup
	var runErr, drainErr error
	helpers.Go(func() { reloadOnRequest(running, c, reloads, hosts...) })
	helpers.Go(func() {
		defer stop()
		select {
		case <-ctx.Done():
			drainErr = r.drain(running, c, worlds)
		case <-running.Done():
		}
	})
	err = d.serveWith(running, c, hosts[0], worlds.Serve, func(ctx context.Context) { runErr = worlds.Run(ctx) })
	stop()
	helpers.Wait()
	c.begin("saving")
	summaries := map[string]summary{}
	for i, name := range worlds.Names() {
		hosts[i].Between(func() { summaries[name] = summarize(hosts[i]) })
	}
	c.setResult(struct{ Worlds map[string]summary }{summaries})
	return errors.Join(err, runErr, drainErr, worlds.Close())
}

func (r *runCommand) drain(ctx context.Context, c *console, worlds *host.Worlds) error {
	if r.DrainTo == "" {
		return nil
	}
	c.log.Info("draining; a second signal stops at once, as a crash would", "to", r.DrainTo)
	c.begin("draining")
	ctx, cancel := context.WithTimeout(ctx, drainPatience)
	defer cancel()
	return worlds.Drain(ctx, r.DrainTo)
}
