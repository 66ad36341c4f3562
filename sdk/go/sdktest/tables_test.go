package sdktest

import (
	"reflect"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

func TestTables(t *testing.T) {
	type payment struct {
		Coins int64
		To    abi.PlayerID
	}
	type account struct {
		History []payment
		Coins   int64
		Name    string
	}
	type pay struct {
		From, To abi.PlayerID
		Coins    int64
	}
	dir := t.TempDir()
	testkit.Must(t, modtest.Install(dir, "testdata/bank"))
	g := modtest.Play(t, dir, host.Options{CacheDir: cacheDir()}, 0)
	accounts, err := ecs.TableOf[abi.PlayerID, account](g.World(), "test:bank/Accounts")
	testkit.Must(t, err)
	pays, err := ecs.EventOf[pay](g.World(), "test:bank/Pay")
	testkit.Must(t, err)
	testkit.Must(t, accounts.Put(nil, 1, account{Name: "Ada", Coins: 10}))
	for _, p := range []pay{{1, 2, 6}, {1, 3, 6}, {1, 1, 2}} {
		g.World().Send(ecs.Nobody, pays.Value(p))
	}
	g.Step()
	ada, _ := accounts.Get(nil, 1)
	got := []any{ada, accounts.Len(nil), g.Lines(), len(g.Faults())}
	want := []any{account{[]payment{{6, 2}, {2, 1}}, 4, "Ada"}, 2, []string{`pages: 3 200000 ["page" "" "page"] [true false true]`}, 0}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v; faults: %v", got, want, g.Faults())
	}
}
