// Command flawed is a mod that has the one flaw that its settings name.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Flaw  struct{ Name mod.Text[[16]byte] }
	Tally struct {
		Count, Index uint32
		Effect       mod.EffectID
	}
	Poke  struct{ Code uint32 }
	Left  struct{ Value uint64 }
	Right struct{ Value uint64 }
	Never struct{}
)

type tallies = mod.Query1[mod.Write[Tally]]

var (
	hidden, passed uint64
	hoard          [][]byte
	// A test's engine rewrites this text in the module.
	signature = []byte("signature=1")
)

func main() {}

func init() {
	mod.Settings[Flaw]("Flaw")
	mod.Component[Tally]("Tally")
	mod.Component[Never]("Never")
	mod.Event[Poke]("Poke")
	mod.Resource[Left]("Left")
	mod.Resource[Right]("Right")
	flaw := mod.Reads[Flaw]()

	mod.Task("left", left, flaw, mod.Writes[Left]())
	mod.Task("right", right, flaw, mod.Writes[Right]())
	mod.System("count", count, flaw, mod.After("left"), mod.Lacks[Never]())
	mod.Handle("poked", poked, flaw)
	mod.Observe("watch", func(*mod.Tick, []Tally, []mod.Reason, mod.Query0) {})
	mod.Handle("mourn", func(*mod.Tick, []mod.Died, mod.Query0) {})
	mod.System("idle", func(*mod.Tick, mod.Query0) {}, mod.Has[Never](), mod.Lacks[Never]())
}

func has(t *mod.Tick, flaw string) bool { return mod.ReadResource[Flaw](t).Name.String() == flaw }

func left(t *mod.Tick) {
	passed = t.Number
	if has(t, "workers") {
		mod.WriteResource[Left](t).Value = toil(t)
	}
}

func right(t *mod.Tick) {
	if has(t, "workers") {
		mod.WriteResource[Right](t).Value = passed + toil(t)
	}
}

// toil takes long enough for two systems to overlap.
func toil(t *mod.Tick) uint64 {
	random := t.Random(mod.Nobody)
	for range 500_000 {
		random.Uint64()
	}
	return random.Uint64()
}

func count(t *mod.Tick, q tallies) {
	for i, e := range q.Entities() {
		tally := &q.Columns()[i]
		// A reference to no effect would be a fault.
		mod.ApplyEffect{Target: e, Effect: tally.Effect}.Do(t)
		switch {
		case has(t, "hidden") && t.Number >= 40:
			hidden++
			tally.Count = uint32(hidden)
		case has(t, "passed"):
			tally.Count = uint32(passed)
		case has(t, "batch"):
			tally.Count = uint32(i)
		case has(t, "engine"):
			tally.Count = uint32(signature[len(signature)-1] - '0')
		case has(t, "picky"):
			tally.Count = [...]uint32{10, 20}[tally.Index]
		case has(t, "fuel") && t.Number == 50:
			for {
				tally.Count++
			}
		case has(t, "memory"):
			hoard = append(hoard, make([]byte, 1<<20))
		}
	}
}

func poked(t *mod.Tick, pokes []Poke, q tallies) {
	for i, poke := range pokes {
		if has(t, "secret") && poke.Code == 1234 || has(t, "handler") {
			hidden++
			q.Columns()[i].Count = uint32(hidden)
		}
	}
}
