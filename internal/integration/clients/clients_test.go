package clients_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/bots"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

var scratch string

func TestMain(m *testing.M) { modtest.Main(m, &scratch, "testdata/stall") }

type (
	stock struct {
		Price, Cost, Tax float32
		Keeper           schema.Entity
	}
	haggle struct {
		Stall schema.Entity
		Offer float32
		Rival schema.Text[[32]byte]
	}
	answer struct {
		Watchers uint32
		Rival    abi.PlayerID
	}
)

func serve(t *testing.T, dir string, engine sandbox.Engine) (*host.Host, string) {
	h, err := host.Open(dir, host.Options{Engine: engine, Logger: slog.New(slog.DiscardHandler), CacheDir: filepath.Join(scratch, "cache")})
	testkit.Must(t, err)
	server := httptest.NewServer(h.Handler())
	var running sync.WaitGroup
	running.Go(func() { h.Run(t.Context()) })
	t.Cleanup(func() {
		running.Wait()
		h.Close()
		server.Close()
	})
	return h, server.URL
}

type player struct {
	*client.Client
	t       *testing.T
	answers []answer
}

func join(t *testing.T, url, name string) *player {
	p := &player{t: t}
	var err error
	p.Client, err = client.Dial(t.Context(), url, client.Options{Name: name, Handlers: client.Handlers{Event: func(_ *client.Entity, event client.Value) {
		if a, err := client.As[answer](event); err == nil && event.Type.Schema.Name == "test:stall/Answer" {
			p.answers = append(p.answers, a)
		}
	}}})
	testkit.Must(t, err)
	t.Cleanup(p.Close)
	return p
}

func (p *player) until(what string, holds func() bool) {
	p.t.Helper()
	for ticks := 0; !holds(); ticks++ {
		if err := p.Next(p.t.Context()); err != nil || ticks > 3000 {
			p.t.Fatalf("%s never saw %s: %v", p.Welcome.Name, what, err)
		}
	}
}

func (p *player) stock(stall schema.Entity) stock {
	s, _ := client.Get[stock](p.Entity(stall), "test:stall/Stock")
	return s
}

func (p *player) haggle(h haggle) {
	_, err := p.Send(p.t.Context(), "test:stall/Haggle", h)
	testkit.Must(p.t, err)
}

// taxed builds the mod again, with a field more.
func taxed(t *testing.T, target string) {
	source, err := os.MkdirTemp("testdata", "taxed")
	testkit.Must(t, err)
	defer os.RemoveAll(source)
	testkit.Must(t, testkit.CopySources("testdata/stall", source))
	text, err := os.ReadFile(filepath.Join(source, "main.go"))
	testkit.Must(t, err)
	edited := strings.NewReplacer("Stock struct {", "Stock struct {\nTax float32", `"Stock", `, `"Stock", mod.Default(Stock{Tax: 2}), `).Replace(string(text))
	testkit.Write(t, filepath.Join(source, "main.go"), edited)
	testkit.Must(t, modtest.Build(source, target))
}

func TestAModReachesItsClients(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine sandbox.Engine) {
		dir := t.TempDir()
		testkit.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join(scratch, "mods"))))
		h, url := serve(t, dir, engine)
		ann, stall := join(t, url, "Ann"), schema.Nobody
		ann.until("her stall", func() bool {
			for _, e := range ann.Entities() {
				if ann.stock(e.ID) == (stock{Price: 10, Keeper: ann.Self().ID}) {
					stall = e.ID
				}
			}
			return stall != schema.Nobody
		})
		bob := join(t, url, "Bob")

		ann.haggle(haggle{Stall: stall, Offer: -1})
		bob.haggle(haggle{Stall: stall, Offer: 7.4, Rival: schema.TextOf[[32]byte]("ANN")})
		bob.until("an answer", func() bool { return len(bob.answers) > 0 })
		ann.until("the same tick", func() bool { return ann.Tick > bob.Tick })
		annsBlock, _ := ann.Terrain.Block(terrain.Pos{Y: 30})
		bobsBlock, _ := bob.Terrain.Block(terrain.Pos{Y: 30})
		got := fmt.Sprint(bob.answers, ann.answers, bob.stock(stall).Price, ann.stock(stall).Price, bob.Catalog.AssetID(bobsBlock.Type), annsBlock.Type)
		if want := fmt.Sprint([]answer{{2, abi.PlayerID(ann.Welcome.Player)}}, []answer{}, 7.5, 10, "Stone", 0); got != want {
			t.Errorf("answers, prices and blocks are %s, want %s", got, want)
		}
		h.Between(func() {
			if faults := h.Faults(); len(faults) != 1 || !strings.Contains(faults[0].Error, "an insult") {
				t.Errorf("the faults are %v", faults)
			}
		})

		if testing.Short() {
			return
		}
		taxed(t, filepath.Join(dir, "stall"))
		testkit.Must(t, h.Reload())
		ann.until("the new field", func() bool { return ann.stock(stall) == stock{Price: 10, Tax: 2, Keeper: ann.Self().ID} })
		bob.haggle(haggle{Stall: stall, Offer: 1}) // written for the old schemas
		bob.until("an answer after the reload", func() bool { return len(bob.answers) == 2 })
	})
}

func TestBotsCannotGetAModQuarantined(t *testing.T) {
	h, url := serve(t, filepath.Join(scratch, "mods"), engines.All()[len(engines.All())-1])
	ctx, stop := context.WithCancel(t.Context())
	var report bots.Report
	var playing sync.WaitGroup
	playing.Go(func() { report = bots.Run(ctx, url, bots.Options{Count: 6, For: time.Hour, Rate: 20}) })
	var faults []host.Fault
	for ann := join(t, url, "Ann"); len(faults) < 16; {
		if ann.Tick > 3000 {
			t.Fatalf("there were only these faults: %v", faults)
		}
		testkit.Must(t, ann.Next(t.Context()))
		h.Between(func() { faults = h.Faults() })
	}
	stop()
	playing.Wait()
	if slices.ContainsFunc(faults, func(f host.Fault) bool { return f.Quarantined }) || faults[15].Tick-faults[0].Tick < 30 {
		t.Errorf("the mod was quarantined, or the bots were not muted: %v", faults)
	}
	if report.Connected != 6 || report.Disconnected != 0 || report.Bytes == 0 || report.Messages < 16 {
		t.Errorf("the report is %+v", report)
	}
}
