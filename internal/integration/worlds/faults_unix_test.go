//go:build unix

package worlds_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modhost/modhost/host/cluster"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/shelf"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/transfer"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
)

var (
	wantedTransfers = flag.Int("transfers", 0, "go through every fault, again and again, until this many transfers have completed, and as many have met a fault")
	faultSeed       = flag.Uint64("seed", 1, "decides the faults and the transfers")
)

// fault is what is done to which process, once a transfer has taken a step.
type fault struct{ step, deed string }

var (
	sourceSteps = []string{"offered", "frozen", "saved", "released", "settled"}
	targetSteps = []string{"asked", "written", "claimed"}
	deeds       = []string{"kill the source", "kill the target", "pause the source", "kill a NATS node"}
)

// network is three NATS servers, three hosts with a world each, and players who always come back.
type network struct {
	t       *testing.T
	random  *rand.Rand
	nats    []*process
	natsURL string
	hosts   map[string]*process
	worlds  []string
	names   []string
	// trip is what the referee does when a host calls.
	trip atomic.Pointer[func()]

	tried, underFault, moved, ticketsRefused int
	struck                                   map[string]int
}

func TestEveryPlayerEndsInOneWorldWholeDespiteFaults(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs six processes")
	}
	n := startNetwork(t)
	var faults []fault
	for _, step := range slices.Concat(sourceSteps, targetSteps) {
		for _, deed := range deeds {
			faults = append(faults, fault{step, deed})
		}
	}
	if *wantedTransfers == 0 {
		faults = []fault{{"frozen", deeds[0]}, {"released", deeds[0]}, {"claimed", deeds[0]}, {"written", deeds[1]}, {"released", deeds[2]}, {"saved", deeds[3]}}
	}
	for done := false; !done; done = min(n.moved, n.underFault) >= *wantedTransfers {
		n.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		for _, f := range faults {
			n.round(f)
		}
		n.reuseTicket()
		t.Logf("%d of %d transfers completed, and %d ran beside a fault; faults: %v; reused tickets refused: %d", n.moved, n.tried, n.underFault, n.struck, n.ticketsRefused)
	}
	n.audit()
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func startNetwork(t *testing.T) *network {
	n := &network{t: t, random: rand.New(rand.NewPCG(*faultSeed, 0)), hosts: map[string]*process{}, worlds: []string{"a", "b", "c"}, struck: map[string]int{}}
	dir, mods := t.TempDir(), dataMods(t, `"SaveSeconds": 0.7, "TickRate": 20`, "Blessing")
	referee := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if trip := n.trip.Swap(nil); trip != nil {
			(*trip)()
		}
	}))
	t.Cleanup(referee.Close)
	launch := func(name string, role processRole) *process {
		role.Dir = filepath.Join(dir, name)
		p := &process{role: role, log: role.Dir + ".log"}
		t.Cleanup(func() {
			if p.kill(); t.Failed() {
				t.Logf("the log of %s ends:\n%s", name, p.tail())
			}
		})
		p.start(t)
		return p
	}
	routes, urls := []string{freeAddress(t), freeAddress(t), freeAddress(t)}, []string{}
	for i, route := range routes {
		name, address := fmt.Sprint("nats", i), freeAddress(t)
		config := filepath.Join(dir, name+".conf")
		testkit.Write(t, config, fmt.Sprintf("server_name: %s\nlisten: %q\ncluster { name: test, listen: %q, routes: [\"nats://%s\"] }",
			name, address, route, strings.Join(routes, `", "nats://`)))
		n.nats, urls = append(n.nats, launch(name, processRole{Config: config})), append(urls, "nats://"+address)
	}
	n.natsURL = strings.Join(urls, ",")
	for _, world := range n.worlds {
		n.hosts[world] = launch(world, processRole{World: world, Mods: mods, NATS: n.natsURL, Referee: referee.URL})
	}
	var playing sync.WaitGroup
	t.Cleanup(playing.Wait)
	for i := range 18 {
		name := fmt.Sprint("p", i)
		n.names = append(n.names, name)
		playing.Go(func() { n.keepPlaying(name, i) })
	}
	// The first coins come from nowhere, so they must be saved before any fault.
	n.whereabouts()
	for _, p := range n.hosts {
		if !ask[bool](p, "save") {
			t.Fatal("a world cannot be saved")
		}
	}
	return n
}

// keepPlaying knocks at each host in turn, whichever has the player.
func (n *network) keepPlaying(name string, turn int) {
	for ctx := n.t.Context(); ctx.Err() == nil; turn++ {
		c, err := client.Dial(ctx, n.hosts[n.worlds[turn%len(n.worlds)]].url(), client.Options{Name: name, Secret: secretOf(name), SkipTerrain: true})
		for ; err == nil; err = c.Next(ctx) {
		}
		if c != nil {
			c.Close()
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// whereabouts waits until every player is online and whole, and says where. It fails if one is in two worlds.
func (n *network) whereabouts() (where map[string]string) {
	n.t.Helper()
	eventually(n.t, "every player was online and whole", func() bool {
		where = map[string]string{}
		for world, p := range n.hosts {
			for name := range ask[census](p, "census").Coins {
				// A transfer may be finishing between the two looks.
				if other := where[name]; other != "" && n.has(other, name) && n.has(world, name) {
					n.t.Fatalf("%s is in both %s and %s", name, other, world)
				}
				where[name] = world
			}
		}
		return len(where) == len(n.names)
	})
	return where
}

func (n *network) has(world, name string) bool {
	_, online := ask[census](n.hosts[world], "census").Coins[name]
	return online
}

// round moves players out of the fullest world, and others between the rest, with a fault. Once that has struck and healed, all move again.
func (n *network) round(f fault) {
	for struck := false; !struck; {
		where, crowd := n.whereabouts(), map[string]int{}
		for _, world := range where {
			crowd[world]++
		}
		from := slices.MaxFunc(n.worlds, func(a, b string) int { return crowd[a] - crowd[b] })
		to := n.otherThan(from)
		healed := make(chan func(), 1)
		node := n.nats[n.random.IntN(len(n.nats))]
		n.trip.Store(new(func() { healed <- n.strike(f.deed, n.hosts[from], n.hosts[to], node) }))
		tripped := n.hosts[map[bool]string{true: from, false: to}[slices.Contains(sourceSteps, f.step)]]
		ask[bool](tripped, "trip/"+f.step)

		n.underFault += n.wave(where, from, to)
		if struck = n.trip.Swap(nil) == nil; struck {
			(<-healed)()
			n.struck[f.deed]++
		}
		ask[bool](tripped, "trip/none")
	}
	n.wave(n.whereabouts(), "", "")
}

// wave tries to move every player at once, those of one world to a given other, and counts them.
func (n *network) wave(where map[string]string, from, to string) int {
	var moving sync.WaitGroup
	var moved atomic.Int64
	for _, name := range n.names {
		target := n.otherThan(where[name])
		if where[name] == from {
			target = to
		}
		moving.Go(func() {
			if ask[bool](n.hosts[where[name]], "transfer/"+name+"/"+target) {
				moved.Add(1)
			}
		})
	}
	moving.Wait()
	n.tried, n.moved = n.tried+len(n.names), n.moved+int(moved.Load())
	return len(n.names)
}

func (n *network) otherThan(world string) string {
	others := slices.DeleteFunc(slices.Clone(n.worlds), func(w string) bool { return w == world })
	return others[n.random.IntN(len(others))]
}

// strike does the deed, and returns what heals it.
func (n *network) strike(deed string, source, target, node *process) (heal func()) {
	victim := map[string]*process{deeds[0]: source, deeds[1]: target, deeds[3]: node}[deed]
	if victim != nil {
		victim.kill()
		return func() { victim.start(n.t) }
	}
	_ = source.cmd.Process.Signal(syscall.SIGSTOP)
	woken := make(chan error)
	time.AfterFunc(shortLease*3/2, func() { woken <- source.cmd.Process.Signal(syscall.SIGCONT) })
	return func() { testkit.Must(n.t, <-woken) }
}

func (n *network) reuseTicket() {
	name := n.names[n.random.IntN(len(n.names))]
	eventually(n.t, "a ticket worked", func() bool {
		ctx, cancel := context.WithTimeout(n.t.Context(), giveUp)
		defer cancel()
		sent, _ := knock(ctx, n.hosts[n.otherThan(n.whereabouts()[name])].url(), helloOf(name))
		if sent.Next == nil {
			return false
		}
		if first, err := knock(ctx, sent.Next.URL, wire.Hello{Ticket: sent.Next.Ticket}); err != nil || first.Reason != "" {
			return false
		}
		if second, err := knock(ctx, sent.Next.URL, wire.Hello{Ticket: sent.Next.Ticket}); !strings.Contains(second.Reason, "has been used") {
			n.t.Fatalf("a ticket's second use gave %+v, %v", second, err)
		}
		n.ticketsRefused++
		return true
	})
}

// audit checks the coins, the records and the saves.
func (n *network) audit() {
	t := n.t
	for _, p := range n.hosts {
		ask[bool](p, "close")
	}
	var where map[string]string
	var coins int64
	eventually(t, "all stayed online during a count", func() bool {
		where, coins = n.whereabouts(), 0
		counted := 0
		for _, p := range n.hosts {
			c := ask[census](p, "census")
			coins, counted = coins+c.Ground, counted+len(c.Coins)
			for own := range maps.Values(c.Coins) {
				coins += own
			}
		}
		return counted == len(n.names)
	})
	if want := int64(firstCoins * len(n.names)); coins != want {
		t.Errorf("there are %d coins, want %d", coins, want)
	}
	backbone, err := cluster.Connect(t.Context(), n.natsURL, cluster.Options{Logger: quiet})
	testkit.Must(t, err)
	defer backbone.Close()
	var epochs uint64
	for _, name := range n.names {
		var r transfer.Record
		eventually(t, "a record was read", func() bool {
			r, err = transfer.ReadRecord(t.Context(), backbone, idOf(name))
			return err == nil
		})
		if epochs += r.Epoch; r.Owner != where[name] || r.To != "" {
			t.Errorf("%s is in %s, and their record is %+v", name, where[name], r)
		}
	}
	if int(epochs) < n.moved || int(epochs) > n.tried {
		t.Errorf("the records count %d moves, and %d of %d were reported", epochs, n.moved, n.tried)
	}
	t.Logf("%d coins; the records count %d moves", coins, epochs)
	for world, p := range n.hosts {
		eventually(t, world+" had no copy of a player who is elsewhere", func() bool {
			view, err := save.Look(filepath.Join(p.role.Dir, world, save.FileName))
			testkit.Must(t, err)
			defer view.Close()
			counts, err := shelf.Count(view.Reader("shelf"))
			return err == nil && counts["UnloadedEntities"] == 0
		})
	}
}
