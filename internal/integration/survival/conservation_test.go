package survival_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/schema"
)

var (
	traders = []string{"ann", "bob", "cy", "dee"}
	items   = []string{"Bone", "Gem", "Sword"}
	// Handlers run out of these midway: of fuel when the vandal floods them, and of bytes after a reply or two.
	budgets = []string{`"Fuel": 500000000`, `"CommandBytes": 1100`, `"Fuel": 10000000`, `"CommandBytes": 600`, `"CommandBytes": 2500`}
)

const (
	startingCoins = 100
	startingItems = 20
)

func TestNoItemOrCoinIsCreatedOrLost(t *testing.T) {
	t.Parallel()
	ticks := 1500 // each budget meets each kind of upset
	if testing.Short() {
		ticks = 300
	}
	for seed, engine := range engines.All() {
		t.Run(engine.Name(), func(t *testing.T) {
			m := &market{
				t: t, random: rand.New(rand.NewPCG(uint64(seed), 1)), engine: engine,
				dir: install(t, "economy", "claims", "inventory", "vandal"), seen: map[string]int{},
			}
			m.begin()
			for tick := range ticks {
				if tick%100 == 99 {
					m.upset(tick / 100)
				}
				m.play()
				m.audit()
			}
			t.Log(m.seen)
			for _, wanted := range slices.Concat(milestones, mishaps) {
				if m.seen[wanted] == 0 && !testing.Short() {
					t.Errorf("the run proves too little, as it never saw %q", wanted)
				}
			}
		})
	}
}

// A run must bring about these parts of replies, and these faults.
var (
	milestones = []string{"You have traded", "is off", "paid you", "You cannot pay", "You got", "That is gone", "for a day"}
	mishaps    = []string{"no fuel in survival:economy", "no fuel in survival:inventory", "fault in survival:claims", "fault in test:vandal"}
)

// market is a world in which players trade at random.
type market struct {
	*host.Host
	t      *testing.T
	random *rand.Rand
	engine host.Engine
	dir    string
	save   string
	// crashes are copies of the save's folder, as a kill would have left it.
	crashes []string
	online  map[string]*player
	// accepts holds the last line that each player was told to type.
	accepts map[string]string
	seen    map[string]int
}

func pick[T any](m *market, from []T) T { return from[m.random.IntN(len(from))] }

func (m *market) begin() {
	m.setBudget(budgets[0])
	m.start(m.t.TempDir())
	for _, name := range traders {
		m.online[name] = connect(m.t, m.Host, name)
		m.Step()
		for _, item := range items {
			command(m.t, m.Host, fmt.Sprint("give ", name, " ", item, " ", startingItems))
		}
	}
	m.listen()
	m.keepCrash()
}

func (m *market) setBudget(budget string) {
	testkit.Write(m.t, filepath.Join(m.dir, "modhost.json"),
		fmt.Sprintf(`{%s, "Limits": {%s, "Faults": 20}, "Settings": {"survival:claims": {"Rent": 1}}}`, roomy, budget))
}

func (m *market) start(save string) {
	m.save, m.online, m.accepts = save, map[string]*player{}, map[string]string{}
	m.Host = open(m.t, m.dir, host.Options{Engine: m.engine, Save: save, OnFault: m.hearFault})
}

func (m *market) hearFault(f host.Fault) {
	m.seen["fault in "+f.Mod]++
	// A handler is skipped once its failed tries have burnt several budgets.
	if strings.Contains(f.Error, "fuel") || strings.Contains(f.Error, "was skipped") {
		m.seen["no fuel in "+f.Mod]++
	}
}

func (m *market) copyOf(save string) string {
	folder := m.t.TempDir()
	testkit.Must(m.t, os.CopyFS(folder, os.DirFS(save)))
	return folder
}

func (m *market) keepCrash() {
	_, err := m.Save()
	testkit.Must(m.t, err)
	m.crashes = append(m.crashes, m.copyOf(m.save))
}

// upset changes the budget, through a reload, a restart or a return to any earlier save, while messages are on their way.
func (m *market) upset(round int) {
	m.act()
	m.setBudget(budgets[(round+1)%len(budgets)])
	switch round % 3 {
	case 0:
		testkit.Must(m.t, m.Reload())
	case 1:
		testkit.Must(m.t, m.SaveAndClose())
		m.start(m.save)
	case 2:
		m.Close()
		m.start(m.copyOf(pick(m, m.crashes)))
	}
	m.audit()
}

func (m *market) play() {
	m.act()
	name := pick(m, traders)
	switch p, roll := m.online[name], m.random.IntN(100); {
	case p == nil || roll < 1: // a second connection replaces the first
		m.online[name] = connect(m.t, m.Host, name)
	case roll < 7:
		p.session.Close()
		delete(m.online, name)
	case roll < 9:
		m.keepCrash()
	}
	m.Step()
	m.listen()
}

func (m *market) listen() {
	for name, p := range m.online {
		for _, line := range p.read() {
			if accept, ok := strings.CutPrefix(line, "To agree, type "); ok {
				m.accepts[name] = accept
			}
			for _, milestone := range milestones {
				if strings.Contains(line, milestone) {
					m.seen[milestone]++
				}
			}
		}
	}
}

// act has every player send a few messages, which all arrive in one tick.
func (m *market) act() {
	rush := m.random.IntN(5) == 0
	for _, name := range traders {
		p := m.online[name]
		if p == nil || p.Self() == nil {
			continue
		}
		if rush {
			grabFirstPile(p)
		}
		for range m.random.IntN(3) {
			p.say(m.line(name))
		}
	}
}

func grabFirstPile(p *player) {
	// The newest is as likely to be the vandal's forgery as a real one.
	for _, e := range slices.Backward(p.Entities()) {
		if e.Has("Item") {
			p.send("survival:inventory/PickUp", struct{ Pile schema.Entity }{e.ID})
			return
		}
	}
}

func (m *market) line(name string) string {
	other, stack := pick(m, traders), fmt.Sprint(pick(m, items), " ", 1+m.random.IntN(startingItems))
	accept := cmp.Or(m.accepts[name], "/inventory")
	return pick(m, []string{
		"/trade offer " + other + " " + stack, "/trade offer " + other + " " + stack, accept, accept, accept, accept, "/trade cancel " + other,
		fmt.Sprint("/pay ", other, " ", m.random.IntN(startingCoins)), "/drop " + stack, "/pickup", "/claim", "/unclaim",
	})
}

type stack struct {
	Item  abi.ItemID
	Count uint32
}

// audit counts what there is from the host's own tables and components.
func (m *market) audit() {
	got, want := map[abi.ItemID]int64{}, map[abi.ItemID]int64{}
	for _, item := range items {
		want[abi.ItemID(schema.AssetOf(item))] = int64(startingItems * len(traders))
	}
	for _, bag := range table[abi.PlayerID, struct{ Stacks []stack }](m.t, m.Host, "inventory/Bags").Scan(nil).Rows() {
		for _, s := range bag.Stacks {
			got[s.Item] += int64(s.Count)
		}
	}
	piles, err := ecs.ComponentOf[struct{ Stack stack }](m.World(), "survival:inventory/Pile")
	testkit.Must(m.t, err)
	for chunk := range m.World().Query(ecs.Has(piles)).Chunks {
		for _, pile := range piles.Read(chunk) {
			got[pile.Stack.Item] += int64(pile.Stack.Count)
		}
	}
	if !maps.Equal(got, want) {
		m.t.Fatalf("on tick %d the items are %v, not %v", m.World().Now(), got, want)
	}

	var surplus int64
	for id, a := range table[abi.PlayerID, account](m.t, m.Host, "economy/Accounts").Scan(nil).Rows() {
		if a.Coins < 0 {
			m.t.Fatalf("on tick %d an account holds %d coins", m.World().Now(), a.Coins)
		}
		if surplus += a.Coins; id != 0 {
			surplus -= startingCoins
		}
	}
	if surplus != 0 {
		m.t.Fatalf("on tick %d the coins are off by %d", m.World().Now(), surplus)
	}
}
