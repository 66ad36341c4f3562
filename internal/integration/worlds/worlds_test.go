package worlds_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

type (
	bag struct {
		Coins, Gems int32
		Self, Pet   ecs.Entity
	}
	// The bag as other versions of its mod have it.
	newerBag struct {
		Money     int64
		Gems      int32
		Self, Pet ecs.Entity
	}
	gemlessBag struct {
		Coins     int32
		Self, Pet ecs.Entity
	}
	alarm struct{ Number int32 }
)

func declare[T any](name string, options ...ecs.Option) host.Options {
	return host.Options{Setup: func(h *host.Host) error {
		ecs.NewComponent[T](h.World(), name, options...)
		ecs.NewEvent[alarm](h.World(), "Alarm")
		return nil
	}}
}

func put[T any](t *testing.T, h *host.Host, e ecs.Entity, name string, value T) {
	c, err := ecs.ComponentOf[T](h.World(), name)
	testkit.Must(t, errors.Join(err, c.Set(h.World(), e, value)))
}

func get[T any](t *testing.T, h *host.Host, e ecs.Entity, name string) T {
	c, err := ecs.ComponentOf[T](h.World(), name)
	testkit.Must(t, err)
	value, err := c.Of(h.World(), e)
	testkit.Must(t, err)
	return value
}

var blessing, curse = schema.AssetOf("Blessing"), schema.AssetOf("Curse")

func TestAPlayerComesHomeWholeFromAWorldThatLacksTheirMods(t *testing.T) {
	saves := host.WorldsOptions{Save: t.TempDir()}
	home := host.NamedWorld{Name: "home", Dir: dataMods(t, `"TickRate": 30`, "Blessing", "Curse"), Options: declare[bag]("Bag")}
	setup := home.Options.Setup
	home.Options.Setup = func(h *host.Host) error {
		err := setup(h)
		event, _ := ecs.EventOf[alarm](h.World(), "Alarm")
		joined, _ := ecs.EventOf[abi.Joined](h.World(), "Joined")
		return errors.Join(err, h.World().AddSystem(ecs.System{Name: "wind", On: ecs.Handle(joined), Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				for i, e := range chunk.Entities() {
					if joined.In(chunk)[i].First {
						event.SendAfter(t, 30_000, e, alarm{7})
					}
				}
			}
		}}))
	}
	bare := host.NamedWorld{Name: "bare", Dir: dataMods(t, `"TickRate": 60`)}
	s := serve(t, saves, home, bare)
	leave := play(t, s.url, "Ada")
	s.with("home", "Ada", func(h *host.Host, e ecs.Entity) {
		pet := h.World().Spawn(h.Living.Value(abi.Living{}))
		put(t, h, e, "Bag", bag{Coins: 5, Self: e, Pet: pet})
		_, err := h.Effects().Apply(effects.Application{Target: e, Effect: blessing, Caster: e})
		_, other := h.Effects().Apply(effects.Application{Target: e, Effect: curse, Caster: pet})
		testkit.Must(t, errors.Join(err, other, h.Effects().SetStat(e, effects.Health, 42)))
	})
	testkit.Must(t, s.transfer("Ada", "home", "bare"))
	s.await("bare", "Ada")
	if s.entity("home", "Ada") != ecs.Nobody {
		t.Fatal("Ada is in both worlds")
	}

	leave()
	s.stop()
	s = serve(t, saves, home, bare)
	play(t, s.url, "Ada") // at home, which sends her on
	s.await("bare", "Ada")
	testkit.Must(t, s.transfer("Ada", "bare", "home"))
	s.with("home", "Ada", func(h *host.Host, e ecs.Entity) {
		if got := get[bag](t, h, e, "Bag"); got != (bag{Coins: 5, Self: e}) {
			t.Errorf("the bag is %+v, for the entity %v", got, e)
		}
		own, blessed := h.Effects().Instance(e, blessing)
		other, cursed := h.Effects().Instance(e, curse)
		if health, _ := h.Effects().Stat(e, effects.Health); !blessed || !cursed || own.Caster != e || other.Caster != ecs.Nobody || health.Value != 42 {
			t.Errorf("she has %+v, %+v and the health %+v", own, other, health)
		}
		var left []uint64
		for d := range h.World().Delayed {
			if d.To == e {
				left = append(left, d.Due-h.World().Now())
			}
		}
		if len(left) != 1 || left[0] > 30_000 || left[0] < 25_000 {
			t.Errorf("her delayed events are due in %v ticks", left)
		}
		testkit.Must(t, h.World().Check())
	})
}

func TestDataMigratesOnArrivalOrThePlayerStays(t *testing.T) {
	mods := dataMods(t, "")
	renamed := func(spec *ecs.TypeSpec) { spec.Former, spec.Renames = "Bag", map[string]string{"Money": "Coins"} }
	s := serve(t, host.WorldsOptions{Save: t.TempDir()},
		host.NamedWorld{Name: "old", Dir: mods, Options: declare[bag]("Bag")},
		host.NamedWorld{Name: "lossy", Dir: mods, Options: declare[gemlessBag]("Bag")},
		host.NamedWorld{Name: "new", Dir: mods, Options: declare[newerBag]("Wallet", renamed)})
	play(t, s.url, "Ada")
	s.with("old", "Ada", func(h *host.Host, e ecs.Entity) { put(t, h, e, "Bag", bag{Coins: 5, Gems: 2}) })
	before := s.entity("old", "Ada")
	for to, want := range map[string]string{"lossy": `field "Gems" of Bag is gone`, "nowhere": "no other world", "old": "no other world"} {
		if err := s.transfer("Ada", "old", to); err == nil || !strings.Contains(err.Error(), want) || s.entity("old", "Ada") != before {
			t.Errorf("a transfer to %s gave %v, and left the entity %v", to, err, s.entity("old", "Ada"))
		}
	}
	testkit.Must(t, s.transfer("Ada", "old", "new"))
	s.with("new", "Ada", func(h *host.Host, e ecs.Entity) {
		if got := get[newerBag](t, h, e, "Wallet"); got != (newerBag{Money: 5, Gems: 2}) {
			t.Errorf("the wallet is %+v", got)
		}
	})
}

func TestAWorldRefusesATakenNameAndABannedPlayer(t *testing.T) {
	mods := dataMods(t, "")
	s := serve(t, host.WorldsOptions{Save: t.TempDir()}, host.NamedWorld{Name: "a", Dir: mods}, host.NamedWorld{Name: "b", Dir: mods})
	play(t, s.url, "Ada")
	play(t, s.url, "Bob")()
	namesake, err := client.Dial(t.Context(), s.url+"/worlds/b/", client.Options{Name: "ada"})
	testkit.Must(t, err)
	defer namesake.Close()
	if err := s.transfer("Ada", "a", "b"); err == nil || !strings.Contains(err.Error(), "belongs to another player") {
		t.Errorf("the transfer gave %v", err)
	}
	testkit.Must(t, errors.Join(s.transfer("Bob", "a", "b"), s.transfer("Bob", "b", "a")))
	_, err = s.Host("b").Command("ban Bob")
	testkit.Must(t, err)
	play(t, s.url, "Bob")
	if err := s.transfer("Bob", "a", "b"); err == nil || !strings.Contains(err.Error(), "banned") {
		t.Errorf("the transfer gave %v", err)
	}
}

func TestAWorldThatResumesFromAnOlderSaveDoesNotBringBackAPlayer(t *testing.T) {
	saves, mods := host.WorldsOptions{Save: t.TempDir()}, dataMods(t, "")
	a, b := host.NamedWorld{Name: "a", Dir: mods, Options: declare[bag]("Bag")}, host.NamedWorld{Name: "b", Dir: mods, Options: declare[bag]("Bag")}
	s := serve(t, saves, a, b)
	leave := play(t, s.url, "Ada")
	s.with("a", "Ada", func(h *host.Host, e ecs.Entity) { put(t, h, e, "Bag", bag{Coins: 1}) })
	older := t.TempDir()
	for _, world := range s.Names() {
		_, err := s.Host(world).SaveCopy(filepath.Join(older, world))
		testkit.Must(t, err)
	}
	s.with("a", "Ada", func(h *host.Host, e ecs.Entity) { put(t, h, e, "Bag", bag{Coins: 2}) })
	testkit.Must(t, s.transfer("Ada", "a", "b"))
	s.with("b", "Ada", func(h *host.Host, e ecs.Entity) { put(t, h, e, "Bag", bag{Coins: 3}) })
	leave()
	s.stop()
	for _, world := range s.Names() {
		testkit.Must(t, os.Rename(filepath.Join(older, world), filepath.Join(saves.Save, world, "world.db")))
	}

	s = serve(t, saves, a, b)
	s.Host("a").Between(func() {
		if n := s.Host("a").World().Len(); n != 0 {
			t.Errorf("the world that she left has %d entities", n)
		}
	})
	play(t, s.url, "Ada")
	s.with("b", "Ada", func(h *host.Host, e ecs.Entity) {
		if got := get[bag](t, h, e, "Bag"); got.Coins != 3 {
			t.Errorf("her record has given her %+v, and not what b last saved", got)
		}
	})
}

func TestATicketIsSignedExpiresAndWorksOnce(t *testing.T) {
	mods := dataMods(t, "")
	start := func(life time.Duration) (*server, func() (string, wire.Hello)) {
		s := serve(t, host.WorldsOptions{Save: t.TempDir(), Timing: host.Timing{TicketLife: life}}, host.NamedWorld{Name: "a", Dir: mods}, host.NamedWorld{Name: "b", Dir: mods})
		play(t, s.url+"/worlds/b/", "Ada")()
		return s, func() (string, wire.Hello) {
			sent, err := knock(t.Context(), s.url, helloOf("Ada"))
			testkit.Must(t, err)
			return s.url + sent.Next.URL, wire.Hello{Ticket: sent.Next.Ticket}
		}
	}
	expect := func(url string, hello wire.Hello, want string) {
		t.Helper()
		if got, err := knock(t.Context(), url, hello); err != nil || !strings.Contains(got.Reason, want) || want == "" && got.Reason != "" {
			t.Errorf("got %+v, %v; want %q", got, err, want)
		}
	}
	s, issue := start(0)
	url, hello := issue()
	expect(s.url+"/worlds/a/", hello, "not for this world")
	expect(url, wire.Hello{Ticket: "f" + hello.Ticket[1:]}, "not for this world")
	expect(url, helloOf("Ada"), "not for this world") // where any origin may connect, a secret counts for nothing
	expect(url, hello, "")
	expect(url, hello, "has been used")

	_, issue = start(time.Nanosecond)
	url, hello = issue()
	expect(url, hello, "has expired")
}

func TestMistakesInSettingUpAreRefused(t *testing.T) {
	mods, alone, used := dataMods(t, ""), t.TempDir(), t.TempDir()
	h, err := host.Open(mods, host.Options{Save: alone, Logger: quiet})
	testkit.Must(t, err)
	h.Close()
	serve(t, host.WorldsOptions{Save: used}, host.NamedWorld{Name: "a", Dir: mods}).stop()
	busy := t.TempDir()
	serve(t, host.WorldsOptions{Save: busy}, host.NamedWorld{Name: "a", Dir: mods})
	for want, c := range map[string]struct {
		save   string
		worlds []host.NamedWorld
	}{
		"cannot be a name":       {used, []host.NamedWorld{{Name: "../a"}}},
		"two worlds are called":  {used, []host.NamedWorld{{Name: "a"}, {Name: "a"}}},
		"runs alone":             {alone, []host.NamedWorld{{Name: "a"}}},
		"in use":                 {busy, []host.NamedWorld{{Name: "b"}}},
		"run it under that name": {used, []host.NamedWorld{{Name: "b", Dir: mods, Options: host.Options{Save: filepath.Join(used, "a"), Logger: quiet}}}},
	} {
		if _, err := host.OpenWorlds(t.Context(), c.worlds, host.WorldsOptions{Save: c.save}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWorldThatRanAloneKeepsItsPlayers(t *testing.T) {
	saves, mods := host.WorldsOptions{Save: t.TempDir()}, dataMods(t, "")
	for world, names := range map[string][]string{"old": {"Ada", "Twin"}, "older": {"Twin"}} {
		options := declare[bag]("Bag")
		options.Save, options.Logger = filepath.Join(saves.Save, world), quiet
		h, err := host.Open(mods, options)
		testkit.Must(t, err)
		h.Step()
		for _, name := range names {
			id, _ := players.IDOfSecret(secretOf(name))
			session := h.Connect(host.Identity{ID: id, Name: name}, wire.Raw, false)
			h.Step()
			p, _ := h.FindPlayer(name)
			put(t, h, p.Entity, "Bag", bag{Coins: 9})
			session.Close()
			h.Step()
		}
		h.Close()
	}
	s := serve(t, saves, host.NamedWorld{Name: "lobby", Dir: mods},
		host.NamedWorld{Name: "old", Dir: mods, Options: declare[bag]("Bag")}, host.NamedWorld{Name: "older", Dir: mods, Options: declare[bag]("Bag")})
	play(t, s.url, "Ada")
	s.with("old", "Ada", func(h *host.Host, e ecs.Entity) {
		if got := get[bag](t, h, e, "Bag"); got.Coins != 9 {
			t.Errorf("she has %+v", got)
		}
	})
	if err := s.transfer("Twin", "old", "older"); err == nil || !strings.Contains(err.Error(), "another character") {
		t.Errorf("a move onto another character gave %v", err)
	}
}

func TestANativeSystemMovesAPlayer(t *testing.T) {
	usher := host.Options{Setup: func(h *host.Host) error {
		var account ecs.Component[abi.Account]
		if err := account.Bind(h.World()); err != nil {
			return err
		}
		return h.World().AddSystem(ecs.System{Name: "usher", Filter: ecs.Has(account), Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				h.Transfer(t, abi.Transfer{Player: chunk.Entities()[0], World: schema.TextOf[[32]byte]("arena")})
			}
		}})
	}}
	dir := dataMods(t, "")
	s := serve(t, host.WorldsOptions{Save: t.TempDir()}, host.NamedWorld{Name: "lobby", Dir: dir, Options: usher}, host.NamedWorld{Name: "arena", Dir: dir})
	play(t, s.url, "Ann")
	if s.await("arena", "Ann"); s.entity("lobby", "Ann") != ecs.Nobody {
		t.Error("Ann is in the lobby too")
	}
}
