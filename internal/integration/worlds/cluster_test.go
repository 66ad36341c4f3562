package worlds_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/host/cluster"
	"github.com/modhost/modhost/host/cluster/broker"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/transfer"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
)

func startBroker(t *testing.T, options broker.Options) *broker.Broker {
	options.Logger, options.Address = quiet, cmp.Or(options.Address, "127.0.0.1:0")
	b, err := broker.Start(options)
	testkit.Must(t, err)
	t.Cleanup(b.Close)
	return b
}

func connect(t *testing.T, url string) *cluster.Backbone {
	backbone, err := cluster.Connect(t.Context(), url, cluster.Options{Logger: quiet})
	testkit.Must(t, err)
	t.Cleanup(backbone.Close)
	return backbone
}

func local(t *testing.T) *transfer.Local {
	backbone, err := transfer.OpenLocal(t.TempDir() + "/records")
	testkit.Must(t, err)
	t.Cleanup(func() { backbone.Close() })
	return backbone
}

// hostOf serves one world, whose players have bags.
func hostOf(t *testing.T, name string, backbone host.Backbone, timing host.Timing) *server {
	return serve(t, host.WorldsOptions{Save: t.TempDir(), Backbone: backbone, Timing: timing},
		host.NamedWorld{Name: name, Dir: dataMods(t, `"SaveSeconds": 0.1`), Options: declare[bag]("Bag")})
}

func TestBothBackbonesCompareAndSetValuesOfAnySize(t *testing.T) {
	url := startBroker(t, broker.Options{Dir: t.TempDir()}).URL()
	for name, b := range map[string]host.Backbone{"local": local(t), "nats": connect(t, url)} {
		stop, err := b.Serve("size", func(request []byte) []byte { return fmt.Append(nil, len(request)) })
		testkit.Must(t, err)
		var revision uint64
		for _, size := range []int{1, 1<<20 - 1, 3 << 20, 10} {
			value := make([]byte, size)
			rand.Read(value)
			next, err := b.Swap(t.Context(), "player.x", revision, value)
			testkit.Must(t, err)
			if _, err := b.Swap(t.Context(), "player.x", revision, value[1:]); !errors.Is(err, transfer.ErrConflict) {
				t.Errorf("%s: a stale write gave %v", name, err)
			}
			var got []byte
			if got, revision, err = b.Read(t.Context(), "player.x"); err != nil || revision != next || string(got) != string(value) {
				t.Errorf("%s: %d bytes came back as %d, with %v", name, size, len(got), err)
			}
			if reply, err := b.Call(t.Context(), "size", value); string(reply) != fmt.Sprint(size) {
				t.Errorf("%s: a call with %d bytes gave %s, %v", name, size, reply, err)
			}
		}
		stop()
		if keys, err := b.Keys(t.Context(), "player"); fmt.Sprint(keys) != "[player.x]" {
			t.Errorf("%s: the keys are %v, %v", name, keys, err)
		}
	}
	conn, err := nats.Connect(url)
	testkit.Must(t, err)
	defer conn.Close()
	js, _ := jetstream.New(conn)
	store, err := js.ObjectStore(t.Context(), "MODHOST")
	testkit.Must(t, err)
	if left, err := store.List(t.Context()); !errors.Is(err, jetstream.ErrNoObjectsFound) {
		t.Errorf("%d objects are left over, %v", len(left), err)
	}
}

func TestWhileNATSIsDownWorldsTickAndTransfersFailCleanly(t *testing.T) {
	options := broker.Options{Dir: t.TempDir()}
	first := startBroker(t, options)
	options.Address = strings.TrimPrefix(first.URL(), "nats://")
	timing := host.Timing{Lease: time.Second}
	a, b := hostOf(t, "a", connect(t, first.URL()), timing), hostOf(t, "b", connect(t, first.URL()), timing)
	leave := play(t, a.url, "Ada")
	before := a.entity("a", "Ada")

	first.Close()
	if err := a.transfer("Ada", "a", "b"); err == nil || a.entity("a", "Ada") != before {
		t.Fatalf("the transfer gave %v, and left the entity %v", err, a.entity("a", "Ada"))
	}
	leave()
	play(t, a.url, "Ada") // which takes ticks
	if refused, _ := knock(t.Context(), b.url, helloOf("Ada")); !strings.Contains(refused.Reason, "cannot find out") {
		t.Errorf("another world said %+v", refused)
	}

	startBroker(t, options)
	eventually(t, "a transfer worked again", func() bool { return a.transfer("Ada", "a", "b") == nil })
	b.await("b", "Ada")
}

// unreliable is a backbone whose link can be cut, and that can keep a write back.
type unreliable struct {
	host.Backbone
	cut atomic.Bool
	// delay takes the next release, which then times out.
	delay chan func() error
}

func (u *unreliable) Read(ctx context.Context, key string) ([]byte, uint64, error) {
	if u.cut.Load() {
		return nil, 0, transfer.ErrUnreachable
	}
	return u.Backbone.Read(ctx, key)
}

func (u *unreliable) Swap(ctx context.Context, key string, revision uint64, value []byte) (uint64, error) {
	if u.cut.Load() {
		return 0, transfer.ErrUnreachable
	}
	if line, _, _ := strings.Cut(string(value), "\n"); u.delay != nil && strings.Contains(line, `"To"`) {
		u.cut.Store(true)
		u.delay <- func() error { _, err := u.Backbone.Swap(context.Background(), key, revision, value); return err }
		return 0, context.DeadlineExceeded
	}
	return u.Backbone.Swap(ctx, key, revision, value)
}

func TestAReleaseThatTimesOutKeepsThePlayerFrozenUntilItIsSettled(t *testing.T) {
	for _, landsInTime := range []bool{false, true} {
		records := local(t)
		link := &unreliable{Backbone: records, delay: make(chan func() error, 1)}
		a, b := hostOf(t, "a", link, host.Timing{Timeout: 2 * time.Second}), hostOf(t, "b", records, host.Timing{})
		play(t, a.url, "Ada")
		before := a.entity("a", "Ada")
		outcome := make(chan error)
		go func() { outcome <- a.transfer("Ada", "a", "b") }()
		land := <-link.delay
		if refused, _ := knock(t.Context(), a.url, helloOf("Ada")); refused.Reason == "" || a.entity("a", "Ada") != ecs.Nobody {
			t.Fatal("she is not frozen")
		}
		if landsInTime {
			testkit.Must(t, land())
			play(t, b.url, "Ada") // so b claims her
		}
		link.cut.Store(false)
		if err := <-outcome; (err == nil) != landsInTime {
			t.Fatalf("with a release that lands: %t, the transfer gave %v", landsInTime, err)
		}
		if landsInTime {
			continue
		}
		if a.await("a", "Ada"); a.entity("a", "Ada") != before {
			t.Error("she has stayed, but under another handle")
		}
		if err := land(); !errors.Is(err, transfer.ErrConflict) {
			t.Errorf("the late release gave %v", err)
		}
	}
}

func TestAnOwnerThatIsCutOffPastItsLeaseLosesARescuedPlayer(t *testing.T) {
	records := local(t)
	link, timing := &unreliable{Backbone: records}, host.Timing{Lease: 300 * time.Millisecond}
	a, careful := hostOf(t, "a", link, timing), hostOf(t, "careful", records, timing)
	timing.RescueAfter = time.Millisecond
	b := hostOf(t, "b", records, timing)
	play(t, a.url, "Ada")
	a.with("a", "Ada", func(h *host.Host, e ecs.Entity) { put(t, h, e, "Bag", bag{Coins: 1}) })
	// Each write is an autosave, and the third began after she had the coin.
	key, revisions := fmt.Sprintf("player.%016x", uint64(idOf("Ada"))), map[uint64]bool{}
	eventually(t, "she was autosaved", func() bool {
		_, revision, _ := records.Read(t.Context(), key)
		revisions[revision] = true
		return len(revisions) > 3
	})
	link.cut.Store(true)
	a.with("a", "Ada", func(h *host.Host, e ecs.Entity) { put(t, h, e, "Bag", bag{Coins: 2}) })
	eventually(t, "a world that rescues nobody said that hers is down", func() bool {
		refused, _ := knock(t.Context(), careful.url, helloOf("Ada"))
		return strings.Contains(refused.Reason, "which is down")
	})
	eventually(t, "she was rescued", func() bool {
		refused, err := knock(t.Context(), b.url, helloOf("Ada"))
		return err == nil && refused.Reason == ""
	})

	link.cut.Store(false)
	eventually(t, "the old owner let go", func() bool { return a.entity("a", "Ada") == ecs.Nobody })
	eventually(t, "she joined b", func() bool {
		c, err := client.Dial(t.Context(), a.url, client.Options{Name: "Ada", Secret: secretOf("Ada")})
		if err == nil {
			t.Cleanup(c.Close)
		}
		return err == nil
	})
	b.with("b", "Ada", func(h *host.Host, e ecs.Entity) {
		if got := get[bag](t, h, e, "Bag"); got.Coins != 1 {
			t.Errorf("she has %+v, and not what was last written to her record", got)
		}
	})
}

func TestAHostStopsWhenAnotherHasTakenItsWorldsName(t *testing.T) {
	records, mods := local(t), dataMods(t, "")
	link := &unreliable{Backbone: records}
	old := hostOf(t, "a", link, host.Timing{Lease: time.Second})
	open := func() error {
		w, err := host.OpenWorlds(t.Context(), []host.NamedWorld{{Name: "a", Dir: mods, Options: host.Options{Logger: quiet}}},
			host.WorldsOptions{Save: t.TempDir(), Backbone: records, URL: "ws://127.0.0.1:1"})
		if err == nil {
			t.Cleanup(func() { w.Close() })
		}
		return err
	}
	hostOf(t, "lasting", records, host.Timing{Lease: time.Hour})
	_, err := host.OpenWorlds(t.Context(), []host.NamedWorld{{Name: "lasting", Dir: mods, Options: host.Options{Logger: quiet}}},
		host.WorldsOptions{Save: t.TempDir(), Backbone: records, URL: "ws://127.0.0.1:1"})
	if !errors.Is(err, transfer.ErrRunning) {
		t.Fatalf("a second world of one name gave %v", err)
	}
	link.cut.Store(true)
	eventually(t, "the name was free", func() bool { time.Sleep(200 * time.Millisecond); return open() == nil })
	link.cut.Store(false)
	if err := <-old.ended; !errors.Is(err, host.ErrSuperseded) {
		t.Errorf("the old host ended with %v", err)
	}
}

func TestDrainingMovesEveryPlayerOff(t *testing.T) {
	records := local(t)
	a, b := hostOf(t, "a", records, host.Timing{}), hostOf(t, "b", records, host.Timing{})
	play(t, a.url, "Ada")
	play(t, a.url, "Bob")()
	testkit.Must(t, a.Drain(t.Context(), "b"))
	if refused, _ := knock(t.Context(), a.url, helloOf("Cy")); !strings.Contains(refused.Reason, "stopping") {
		t.Errorf("a newcomer was told %+v", refused)
	}
	a.stop()
	b.await("b", "Ada")
	play(t, b.url, "Bob")
	play(t, b.url, "Cy")
}

func TestAClientGivesAnotherHostOnlyItsTicket(t *testing.T) {
	serveOnce := func(answer func(*http.Request, wire.Hello) wire.Goodbye) *httptest.Server {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{wire.Protocol}})
			if err != nil {
				return
			}
			defer func() { _ = socket.CloseNow() }()
			var hello wire.Hello
			if _, frame, err := socket.Read(r.Context()); err == nil && json.Unmarshal(frame[wire.HeaderSize:], &hello) == nil {
				payload, _ := json.Marshal(answer(r, hello))
				_ = socket.Write(r.Context(), websocket.MessageBinary, wire.AppendFrame(nil, wire.IDGoodbye, payload, wire.Raw))
			}
		}))
		t.Cleanup(server.Close)
		return server
	}
	other := serveOnce(func(r *http.Request, hello wire.Hello) wire.Goodbye {
		return wire.Goodbye{Reason: fmt.Sprintf("[%s|%s|%s]", hello.Ticket, hello.Secret, r.Header.Get("Authorization"))}
	})
	other.Start()
	sendOn := func(*http.Request, wire.Hello) wire.Goodbye {
		return wire.Goodbye{Next: &wire.Redirect{URL: "ws://" + other.Listener.Addr().String(), Ticket: "ticket"}}
	}
	plain, secure := serveOnce(sendOn), serveOnce(sendOn)
	plain.Start()
	secure.StartTLS()
	for server, want := range map[*httptest.Server]string{plain: "[ticket||]", secure: "less secure"} {
		_, err := client.Dial(t.Context(), server.URL, client.Options{Name: "Ada", HTTPClient: server.Client(), Header: http.Header{"Authorization": {"private"}}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheBrokerAsksForItsToken(t *testing.T) {
	url := startBroker(t, broker.Options{Dir: t.TempDir(), Token: "sesame"}).URL()
	if _, err := cluster.Connect(t.Context(), url, cluster.Options{Logger: quiet}); !errors.Is(err, nats.ErrAuthorization) {
		t.Errorf("without the token: %v", err)
	}
	backbone, err := cluster.Connect(t.Context(), url, cluster.Options{Logger: quiet, NATS: []nats.Option{nats.Token("sesame")}})
	testkit.Must(t, err)
	backbone.Close()
	if _, err := broker.Start(broker.Options{Dir: t.TempDir(), Address: strings.TrimPrefix(url, "nats://"), Logger: quiet}); err == nil {
		t.Error("two servers have one port")
	}
}

func TestEmbeddersDoNotDependOnNATS(t *testing.T) {
	const module = "github.com/modhost/modhost/"
	list := func(args ...string) []string {
		out, err := exec.Command("go", append([]string{"list", "-deps"}, args...)...).Output()
		testkit.Must(t, err)
		return strings.Fields(string(out))
	}
	// The go command also fetches what the tests of an imported package import.
	ours := slices.DeleteFunc(list(module+"host", module+"netsync/client"), func(p string) bool { return !strings.HasPrefix(p, module) })
	for _, p := range list(append([]string{"-test"}, ours...)...) {
		if strings.Contains(p, "nats-io") {
			t.Fatalf("they depend on %s", p)
		}
	}
}
