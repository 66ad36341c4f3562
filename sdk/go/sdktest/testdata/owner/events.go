package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Ping   struct{ N int32 }
	Trade  struct{ Price, Tax int32 }
	Raid   struct{}
	PickUp struct{ Item mod.Entity }
	Purse  struct{ Items uint32 }
)

var buyer = mod.NewBundle(Purse{})

func init() {
	mod.Event[Ping]("Ping")
	mod.Event[Trade]("Trade", mod.Cancellable())
	mod.Event[Raid]("Raid", mod.Cancellable())
	mod.Event[PickUp]("PickUp")
	mod.Component[Purse]("Purse")

	on(2, "send", func(t *mod.Tick) {
		ann, bob, sword := spawn(t, "ann", buyer), spawn(t, "bob", buyer), spawn(t, "sword", mod.Bundle{})
		mod.Send(t, mod.Nobody, Ping{1})
		mod.Send(t, ann, Ping{2})
		mod.SendAfter(t, 3, sword, Ping{3})
		mod.Send(t, ann, Trade{Price: 10, Tax: 1})
		mod.Send(t, bob, Trade{Price: 500, Tax: 2})
		mod.SendAfter(t, 4, ann, PickUp{sword})
		mod.SendAfter(t, 4, bob, PickUp{sword})
	})
	mod.Handle("every ping", func(t *mod.Tick, pings []Ping, q mod.Query0) {
		for i, e := range q.Entities() {
			mod.Logf("ping: %d to %q on tick %d", pings[i].N, nameOf(t, e), t.Number)
		}
		if len(pings) > 1 {
			a, again, b := t.EventRandom(0), t.EventRandom(0), t.EventRandom(1)
			mod.Logf("random: %v %v", a == again, a == b)
		}
	}, mod.Reads[Name]())
	mod.Handle("buyers' pings", func(_ *mod.Tick, pings []Ping, q mod.Query1[mod.Read[Name]]) {
		for i, n := range q.Columns() {
			mod.Logf("query ping: %d to %v", pings[i].N, n.Text)
		}
	}, mod.Has[Purse]())

	report := func(topic string) func(*mod.Tick, []Trade, []bool, mod.Query0) {
		return func(_ *mod.Tick, trades []Trade, cancelled []bool, _ mod.Query0) {
			for i := range trades {
				mod.Logf("%s: %v %v", topic, trades[i], cancelled[i])
			}
		}
	}
	mod.Outcome("all trades", report("outcome"))
	mod.Outcome("own trades", report("own outcome"), mod.OwnEvents())

	on(11, "raid", func(t *mod.Tick) { mod.Send(t, mod.Nobody, Raid{}) })
	mod.Outcome("raided", func(_ *mod.Tick, _ []Raid, cancelled []bool, _ mod.Query0) {
		mod.Logf("fail closed: %v", cancelled)
	})

	mod.Handle("pick up", func(t *mod.Tick, requests []PickUp, q mod.Query0) {
		e := q.Entities()[0]
		if mod.Exists(t, requests[0].Item) {
			mod.Despawn(t, requests[0].Item)
			mod.Put(t, e, Purse{1})
		}
		purse, _ := mod.Get[Purse](t, e)
		mod.Logf("serial: %d row, %s has %d", q.Len(), nameOf(t, e), purse.Items)
	}, mod.Serial(), mod.Reads[Purse](), mod.Reads[Name]())
}
