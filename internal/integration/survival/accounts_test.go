package survival_test

import (
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

func citizen(i int) string { return fmt.Sprint("citizen", i) }

// town returns the economy in a world that was saved after this many players had joined, been granted a coin, and left.
// They come with no clients, which would take most of the time.
func town(t testing.TB, count int) *host.Host {
	dir, save := install(t, "economy"), filepath.Join(t.TempDir(), "town.db")
	g, err := game.LoadSound(dir, game.Options{Engine: quickest(), CacheDir: cache(), Logger: slog.New(slog.DiscardHandler)})
	testkit.Must(t, err)
	defer g.Close()
	roster := g.Online.Roster
	for i := range count {
		if i%1000 == 0 {
			g.Step()
		}
		who := host.Identity{ID: citizen(i), Name: citizen(i)}
		testkit.Must(t, roster.Apply(players.Input{Action: players.Join, Who: who}))
		_, err := g.Command("grant " + who.Name + " 1")
		testkit.Must(t, errors.Join(err, roster.Apply(players.Input{Action: players.Leave, Player: who.PlayerID()})))
		g.Living.Settle()
		roster.FinishDepartures()
	}
	_, err = g.Saves.Copy(game.AtOnce, save)
	testkit.Must(t, err)
	return open(t, dir, host.Options{Engine: quickest(), StartFrom: save, ConfigFile: modtest.Config(t, roomy)})
}

func TestAHundredThousandAccountsFitTheDefaultLimits(t *testing.T) {
	t.Parallel()
	count := 100_000
	if testing.Short() {
		count = 100
	}
	h := town(t, count)
	payer := connect(t, h, citizen(0))
	h.Step()
	payer.read()
	payer.say("/pay " + citizen(count-1) + " 60")
	payer.say("/balance")
	h.Step()
	if got, want := payer.read(), []string{"You paid " + citizen(count-1) + " 60 coins.", "You have 41 coins."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	payee, _ := h.FindPlayer(citizen(count - 1))
	accounts := table[abi.PlayerID, account](t, h, "economy/Accounts")
	if got, _ := accounts.Get(nil, payee.PlayerID()); got.Coins != 161 || accounts.Len(nil) != count {
		t.Errorf("the payee has %d coins, in one of %d accounts", got.Coins, accounts.Len(nil))
	}
}

// BenchmarkPay times a whole tick in which a client pays an offline player, and hears the answer.
func BenchmarkPay(b *testing.B) {
	for _, count := range []int{1000, 100_000} {
		h := town(b, count)
		payer := connect(b, h, citizen(0))
		h.Step()
		command(b, h, "grant "+citizen(0)+" 1000000000")
		h.Step()
		payer.read()
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var times []time.Duration
			for i := 0; b.Loop(); i++ {
				began := time.Now()
				payer.say("/pay " + citizen(1+i*7919%(count-1)) + " 1")
				h.Step()
				if lines := payer.read(); len(lines) != 1 || lines[0][:8] != "You paid" {
					b.Fatal(lines)
				}
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2]), "median-ns")
		})
	}
}
