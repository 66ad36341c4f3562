package main

import "github.com/modhost/modhost/sdk/go/mod"

func declareEntities() {
	type Link struct {
		Value uint32
		Other mod.Entity
	}
	type Fresh struct{}
	type Lives struct {
		First, Second  mod.Entity
		Observed, Gone sum
	}
	mod.Component[Link]("Link", mod.Default(Link{Value: 7}))
	mod.Component[Fresh]("Fresh")
	mod.Resource[Lives]("Lives")
	bundle, crate := mod.NewBundle(Link{Value: 1}, mod.Velocity{X: 1, Y: 2, Z: 3}), mod.Prefab("Crate")

	mod.Task("spawner", func(t *mod.Tick) {
		lives := mod.WriteResource[Lives](t)
		switch t.Number {
		case 1:
			lives.First, lives.Second = mod.Spawn(t, bundle), mod.Load(t, bundle)
			mod.Put(t, lives.First, Link{2, lives.Second})
			return
		case 2:
			c := mod.Spawn(t, mod.Bundle{})
			mod.AddDefault[Link](t, c)
			mod.Add(t, c, Link{9, c})
			mod.Add(t, mod.SpawnPrefab(t, crate), Link{3, c})
		case 3:
			mod.Clone(t, lives.First)
			mod.LoadClone(t, lives.Second)
			mod.Add(t, lives.First, Fresh{})
		case 4:
			mod.Remove[Link](t, lives.First)
			mod.Unload(t, lives.Second)
		case 5:
			mod.Despawn(t, lives.First)
		}
		lives.Gone.flags(mod.Exists(t, lives.First))
		for _, e := range [...]mod.Entity{lives.First, lives.Second} {
			if why, known := mod.WhyGone(t, e); lives.Gone.present(known) {
				lives.Gone.fold(why.Tick, uint64(why.Reason))
				lives.Gone.text([]byte(why.By.String()))
			}
		}
	}, mod.Writes[Lives]())
	mod.Observe("watch", func(t *mod.Tick, links []Link, reasons []mod.Reason, q mod.Query0) {
		for i, e := range q.Entities() {
			mod.WriteResource[Lives](t).Observed.fold(uint64(e), uint64(reasons[i]), uint64(links[i].Value), uint64(links[i].Other))
		}
	}, mod.Writes[Lives]())
}

func declareEvents() {
	type Tax struct{ Amount uint32 }
	type Offer struct{ Price uint32 }
	type Offers struct{ All, Own sum }
	mod.Component[Tax]("Tax")
	mod.Event[Offer]("Offer", mod.Cancellable())
	mod.Resource[Offers]("Offers")

	mod.System("offer", func(t *mod.Tick, q mod.Query1[mod.Read[Tax]]) {
		for _, e := range q.Entities() {
			mod.Send(t, e, Offer{uint32(t.Number)})
			if t.Number == 2 {
				mod.SendAfter(t, 3, e, Offer{100})
			}
		}
	})
	mod.Handle("tax", func(t *mod.Tick, offers []Offer, q mod.Query1[mod.Read[Tax]]) {
		for i, tax := range q.Columns() {
			if offers[i].Price += tax.Amount; offers[i].Price%3 == 0 {
				t.Cancel(i)
			}
		}
	})
	tally := func(into *sum, offers []Offer, cancelled []bool, q mod.Query0) {
		for i, e := range q.Entities() {
			into.fold(uint64(e), uint64(offers[i].Price))
			into.flags(cancelled[i])
		}
	}
	mod.Outcome("outcomes", func(t *mod.Tick, offers []Offer, cancelled []bool, q mod.Query0) {
		tally(&mod.WriteResource[Offers](t).All, offers, cancelled, q)
	}, mod.Writes[Offers]())
	mod.Outcome("own", func(t *mod.Tick, offers []Offer, cancelled []bool, q mod.Query0) {
		tally(&mod.WriteResource[Offers](t).Own, offers, cancelled, q)
	}, mod.Writes[Offers](), mod.OwnEvents())
}

func declareFlood() {
	type Drop struct{ Number uint32 }
	type Flood struct{ Drops sum }
	mod.Event[Drop]("Drop")
	mod.Resource[Flood]("Flood")

	mod.Task("pour", func(t *mod.Tick) {
		if t.Number == 2 {
			for n := range uint32(5000) {
				mod.Send(t, mod.Nobody, Drop{n})
			}
		}
	})
	mod.Handle("drain", func(t *mod.Tick, drops []Drop, _ mod.Query0) {
		for _, drop := range drops {
			mod.WriteResource[Flood](t).Drops.fold(uint64(drop.Number))
		}
	}, mod.Writes[Flood]())
}

func declareFaults() {
	type Risk struct{ Value uint32 }
	type Risks struct{ Seen sum }
	mod.Event[Risk]("Risk", mod.Cancellable())
	mod.Resource[Risks]("Risks")

	mod.Handle("guard", func(_ *mod.Tick, risks []Risk, _ mod.Query0) {
		for _, risk := range risks {
			if risk.Value == 2 {
				panic("on purpose")
			}
		}
	}, mod.FailClosed())
	mod.Outcome("risks", func(t *mod.Tick, risks []Risk, cancelled []bool, _ mod.Query0) {
		seen := &mod.WriteResource[Risks](t).Seen
		for i, risk := range risks {
			seen.fold(uint64(risk.Value))
			seen.flags(cancelled[i])
		}
	}, mod.Writes[Risks]())
}
