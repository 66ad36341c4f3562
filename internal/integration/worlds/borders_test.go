package worlds_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/transfer"
	"github.com/modhost/modhost/netsync/wire"
)

func identityOf(name, address string) host.Identity {
	id, _ := players.IDOfSecret(secretOf(name))
	return host.Identity{ID: id, Name: name, Address: address}
}

// enter joins a world without a socket, from an address.
func (s *server) enter(world, name, address string) *host.Session {
	session := s.Host(world).Connect(identityOf(name, address), wire.Raw, false)
	s.await(world, name)
	return session
}

func (s *server) command(world, line string) {
	_, err := s.Host(world).Command(line)
	testkit.Must(s.t, err)
}

func TestAMoveGetsNobodyPastABan(t *testing.T) {
	mods := dataMods(t, "")
	s := serve(t, host.WorldsOptions{Save: t.TempDir()}, host.NamedWorld{Name: "a", Dir: mods}, host.NamedWorld{Name: "b", Dir: mods})
	s.enter("b", "Eve", "192.0.2.1")
	s.command("b", "ban Eve")
	s.enter("a", "Alias", "192.0.2.1")
	if err := s.transfer("Alias", "a", "b"); err == nil || !strings.Contains(err.Error(), "cannot take the player") {
		t.Errorf("a move from a banned address gave %v", err)
	}

	play(t, s.url+"/worlds/b/", "Bob")()
	testkit.Must(t, s.transfer("Bob", "b", "a"))
	s.command("b", "ban Bob")
	if err := s.transfer("Bob", "a", "b"); err == nil || !strings.Contains(err.Error(), "banned") {
		t.Errorf("a move of a banned player who is offline gave %v", err)
	}
}

func TestATicketCarriesTheAddressThatBansGoBy(t *testing.T) {
	mods := dataMods(t, "")
	proxied := host.Options{Authenticate: func(_ context.Context, _ *http.Request, c host.Credentials) (host.Identity, error) {
		return identityOf(c.Name, "192.0.2.1"), nil
	}}
	s := serve(t, host.WorldsOptions{Save: t.TempDir()}, host.NamedWorld{Name: "a", Dir: mods, Options: proxied}, host.NamedWorld{Name: "b", Dir: mods, Options: proxied})
	play(t, s.url, "Ada")
	testkit.Must(t, s.transfer("Ada", "a", "b"))
	s.with("b", "Ada", func(h *host.Host, _ ecs.Entity) {
		if p, _ := h.FindPlayer("Ada"); p.Address != "192.0.2.1" {
			t.Errorf("she comes from %q", p.Address)
		}
	})
}

func TestAWorldRescuesNobodyWhomItBans(t *testing.T) {
	records, timing := local(t), host.Timing{RescueAfter: time.Nanosecond}
	a, b := hostOf(t, "a", records, timing), hostOf(t, "b", records, timing)
	play(t, b.url, "Ada")()
	testkit.Must(t, b.transfer("Ada", "b", "a"))
	b.command("b", "ban Ada")
	a.stop()
	refused, _ := knock(t.Context(), b.url, helloOf("Ada"))
	if r, err := transfer.ReadRecord(t.Context(), records, idOf("Ada")); r.Owner != "a" || !strings.Contains(refused.Reason, "banned") {
		t.Errorf("she was told %q, and is in %q, %v", refused.Reason, r.Owner, err)
	}
}

// hooked is a backbone that shows its hooks the keys that are read and written.
type hooked struct {
	host.Backbone
	read    func(ctx context.Context, key string) error
	swapped func(key string) error
}

func (h hooked) Read(ctx context.Context, key string) ([]byte, uint64, error) {
	if h.read != nil {
		if err := h.read(ctx, key); err != nil {
			return nil, 0, err
		}
	}
	return h.Backbone.Read(ctx, key)
}

func (h hooked) Swap(ctx context.Context, key string, revision uint64, value []byte) (uint64, error) {
	next, err := h.Backbone.Swap(ctx, key, revision, value)
	if err == nil && h.swapped != nil {
		err = h.swapped(key)
	}
	return next, err
}

func TestADrainLeavesNobodyWhoIsOnlyInTheirRecord(t *testing.T) {
	records, timing := local(t), host.Timing{RescueAfter: time.Nanosecond}
	var timingOut atomic.Bool
	a := hostOf(t, "a", hooked{Backbone: records, swapped: func(key string) error {
		if timingOut.Load() && strings.HasPrefix(key, "player.") {
			return context.DeadlineExceeded
		}
		return nil
	}}, timing)
	b, c := hostOf(t, "b", records, host.Timing{}), hostOf(t, "c", records, host.Timing{})
	play(t, c.url, "Ada")
	c.with("c", "Ada", func(h *host.Host, e ecs.Entity) { put(t, h, e, "Bag", bag{Coins: 7}) })
	c.stop()
	// The rescue of Ada and the first record of Bob are written, but the world does not hear so.
	timingOut.Store(true)
	for _, name := range []string{"Ada", "Bob"} {
		if refused, _ := knock(t.Context(), a.url, helloOf(name)); !strings.Contains(refused.Reason, "cannot find out") {
			t.Fatalf("%s was told %+v", name, refused)
		}
	}
	timingOut.Store(false)

	testkit.Must(t, a.Drain(t.Context(), "b"))
	a.stop()
	play(t, b.url, "Bob")
	play(t, b.url, "Ada")
	b.with("b", "Ada", func(h *host.Host, e ecs.Entity) {
		if got := get[bag](t, h, e, "Bag"); got.Coins != 7 {
			t.Errorf("she has %+v", got)
		}
	})
}

func TestOneSlowLeaseDoesNotHideTheOthers(t *testing.T) {
	records := local(t)
	hostOf(t, "slow", records, host.Timing{})
	hostOf(t, "later", records, host.Timing{})
	later := make(chan struct{})
	readLater := sync.OnceFunc(func() { close(later) })
	a := hostOf(t, "a", hooked{Backbone: records, read: func(ctx context.Context, key string) error {
		switch key {
		case "world.later":
			readLater()
		case "world.slow":
			select {
			case <-later:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	}}, host.Timing{})
	a.Host("a").Between(func() {
		if known := a.Host("a").KnownWorlds(); len(known) != 3 {
			t.Errorf("it knows of %v", known)
		}
	})
}

func TestOtherUsersCannotReadTheKeysThatSignTickets(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no modes")
	}
	saves := t.TempDir()
	serve(t, host.WorldsOptions{Save: saves}, host.NamedWorld{Name: "a", Dir: dataMods(t, "")})
	for _, name := range []string{"players.db", "players.db-wal"} {
		info, err := os.Stat(filepath.Join(saves, name))
		testkit.Must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}
