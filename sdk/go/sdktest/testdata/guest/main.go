// This mod uses the owner's types in its own layouts.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Energy struct{ Max, Value float32 }
	Rich   struct{ Big int64 }
	Trade  struct{ Price int32 }
	Raid   struct{}
	Tally  struct{ Rows uint32 }
	Loot   struct{ Weight, Worth int32 }
	Ghost  struct{ N int32 }
	Own    struct{}
)

var (
	ruby   = mod.AssetNamed[Loot]("Ruby")
	own    = mod.NewBundle(Own{})
	owned  = mod.Has[Own]()
	ghosts = mod.Has[Ghost]()
)

func init() {
	mod.Component[Energy]("test:owner/Energy")
	mod.Component[Rich]("test:owner/Rich")
	mod.Event[Trade]("test:owner/Trade")
	mod.Event[Raid]("test:owner/Raid")
	mod.Resource[Tally]("test:owner/Tally")
	mod.AssetKind[Loot]("test:owner/Loot", "")
	mod.Component[Ghost]("test:absent/Ghost")
	mod.Component[Own]("Own")

	mod.Task("start", func(t *mod.Tick) {
		mod.AddDefault[Energy](t, mod.Spawn(t, own))
		mod.SendAfter(t, 3, mod.Nobody, Trade{Price: 1})
	}, mod.Startup())
	mod.System("link", func(t *mod.Tick, q mod.Query1[mod.Read[Rich]]) {
		energy, _ := mod.Get[Energy](t, mod.Select(t, owned)[0])
		loot, _ := mod.ReadAsset(t, ruby)
		mod.Logf("linked: %v %v %v %v %d", q.Columns(), energy, loot, mod.ReadResource[Tally](t), mod.Count(t, ghosts))
	}, mod.Every(10), mod.Reads[Energy](), mod.Reads[Tally](), mod.After("test:owner/first"))
	mod.Handle("haggle", func(t *mod.Tick, trades []Trade, _ mod.Query0) {
		for i := range trades {
			if trades[i].Price > 100 {
				t.Cancel(i)
			} else {
				trades[i].Price *= 2
			}
		}
	})
	mod.Handle("guard", func(*mod.Tick, []Raid, mod.Query0) { panic("the guard is asleep") }, mod.FailClosed())
}

func main() {}
