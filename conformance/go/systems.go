package main

import "github.com/modhost/modhost/sdk/go/mod"

func declareFields() {
	type Slot struct {
		Item   uint8
		Weight float32
	}
	type Sample struct {
		Flag    bool
		Tiny    int8
		Octet   uint8
		Small   int16
		Word    uint16
		Medium  int32
		Wide    uint32
		Large   int64
		Huge    uint64
		Single  float32
		Precise float64
		Who     mod.Entity
		What    mod.EffectID
		Title   mod.Text[[16]byte]
		Home    mod.Vec3
		Counts  [3]uint16
		Slots   [2]Slot
	}
	mod.Component[Sample]("Sample", mod.ReadOnly(), mod.Formerly("Specimen"), mod.Renamed("Caption", "Title"),
		mod.Default(Sample{Flag: true, Tiny: -8, Large: -64, Single: 0.5, Counts: [3]uint16{1, 2, 3}}))
	mod.System("fields", func(t *mod.Tick, q mod.Query1[mod.Write[Sample]]) {
		for i, e := range q.Entities() {
			s := &q.Columns()[i]
			s.Flag = !s.Flag
			s.Tiny -= 3
			s.Octet += 20
			s.Small -= 300
			s.Word += 5000
			s.Medium -= 70000
			s.Wide += 300000000
			s.Large -= 1 << 40
			s.Huge += 1 << 60
			s.Single += t.Delta
			s.Precise += 0.1
			s.Who, s.What = e, venom
			s.Title.Set([...]string{"ok", "héllo"}[t.Number%2])
			s.Home.Y += 1.5
			s.Counts[t.Number%3]++
			s.Slots[0].Weight += 0.25
			s.Slots[1].Item += 2
		}
	})
}

func declareViews() {
	type Gauge struct {
		Step  int16
		Level float64
	}
	mod.Component[Gauge]("modhost:fixture/Gauge")
	mod.System("views", func(t *mod.Tick, q mod.Query1[mod.Write[Gauge]]) {
		gauges := q.Columns()
		for i, e := range q.Entities() {
			gauges[i].Level += float64(gauges[i].Step)
			if t.Number == 3 {
				mod.Put(t, e, Gauge{Step: -1, Level: 100})
			}
		}
	})
}

func declareQueries() {
	type (
		Counter struct{ Value uint32 }
		Bonus   struct{ Value uint32 }
		Red     struct{}
		Blue    struct{}
		Queried struct{ Filtered, Changed, Sleeping sum }
	)
	mod.Component[Counter]("Counter")
	mod.Component[Bonus]("Bonus")
	mod.Component[Red]("Red")
	mod.Component[Blue]("Blue")
	mod.Resource[Queried]("Queried")
	red, blue, writes := mod.Has[Red](), mod.Has[Blue](), mod.Writes[Queried]()

	mod.System("optional", func(_ *mod.Tick, q mod.Query2[mod.Write[Counter], mod.MaybeWrite[Bonus]]) {
		counters, bonus := q.Columns()
		for i := range counters {
			if bonus.Present[i] {
				counters[i].Value += bonus.Values[i].Value
				bonus.Values[i].Value++
			} else {
				counters[i].Value++
			}
		}
	}, red, mod.Parallel())
	mod.System("filtered", func(t *mod.Tick, q mod.Query2[mod.Read[Counter], mod.MaybeRead[Bonus]]) {
		counters, bonus := q.Columns()
		into := &mod.WriteResource[Queried](t).Filtered
		for i, e := range q.Entities() {
			into.fold(uint64(e), uint64(counters[i].Value))
			if into.present(bonus.Present[i]) {
				into.fold(uint64(bonus.Values[i].Value))
			}
		}
	}, mod.And(mod.Or(red, blue), mod.Not(mod.And(red, blue))), writes)

	type counters = mod.Query1[mod.Read[Counter]]
	tally := func(into *sum, q counters) {
		for i, e := range q.Entities() {
			into.fold(uint64(e), uint64(q.Columns()[i].Value))
		}
	}
	mod.System("changed", func(t *mod.Tick, q counters) { tally(&mod.WriteResource[Queried](t).Changed, q) }, mod.Changed[Counter](), writes)
	mod.System("sleeping", func(t *mod.Tick, q counters) { tally(&mod.WriteResource[Queried](t).Sleeping, q) }, mod.Has[mod.NonTicking](), writes)
}

func declareSchedule() {
	type Steps struct{ Order sum }
	type Tuning struct {
		Factor uint32
		Shift  int32
	}
	mod.Resource[Steps]("Steps", mod.Default(Steps{Order: 1}))
	mod.Settings[Tuning]("Tuning", mod.Default(Tuning{Factor: 1, Shift: -5}))
	mod.SystemGroup("phase", mod.In("host/Early"))
	step := func(name string, run func(*mod.Tick, *sum), options ...mod.SystemOption) {
		mod.Task(name, func(t *mod.Tick) { run(t, &mod.WriteResource[Steps](t).Order) }, append(options, mod.Writes[Steps]())...)
	}

	step("late", func(_ *mod.Tick, order *sum) { order.fold(4) }, mod.In("host/Late"))
	step("usual", func(t *mod.Tick, order *sum) {
		tuning := mod.ReadResource[Tuning](t)
		order.fold(3, uint64(tuning.Factor), uint64(tuning.Shift))
	}, mod.Reads[Tuning]())
	step("second", func(_ *mod.Tick, order *sum) { order.fold(2) }, mod.In("phase"), mod.After("first"))
	step("first", func(_ *mod.Tick, order *sum) { order.fold(1) }, mod.In("phase"))
	step("seldom", func(t *mod.Tick, order *sum) {
		order.fold(t.Number)
		order.floats(float64(t.Delta))
		// This checks the SDK, and is no part of the suite.
		if got := [...]uint32{t.Ticks(8.3), t.Ticks(0.0001), t.Ticks(0.0334), t.Ticks(0.0336), t.Ticks(-1.0), t.Ticks(1e300)}; got != [...]uint32{249, 1, 1, 2, 0, 4294967295} {
			panic("wrong ticks")
		}
	}, mod.In("phase"), mod.Before("first"), mod.Every(3))
	step("begin", func(_ *mod.Tick, order *sum) {
		order.fold(9)
		mod.Logf("conformance begins")
	}, mod.Startup())
}

func declareRandom() {
	type Dice struct {
		Bits    uint64
		Single  float32
		Precise float64
		Below   uint32
	}
	type Roll struct{}
	type Luck struct{ Own, Events sum }
	mod.Component[Dice]("Dice")
	mod.Event[Roll]("Roll")
	mod.Resource[Luck]("Luck")

	mod.System("dice", func(t *mod.Tick, q mod.Query1[mod.Write[Dice]]) {
		for i, e := range q.Entities() {
			r := t.Random(e)
			q.Columns()[i] = Dice{r.Uint64(), r.Float32(), r.Float64(), r.Below(1000)}
		}
	})
	mod.Task("luck", func(t *mod.Tick) {
		r := t.Random(mod.Nobody)
		mod.WriteResource[Luck](t).Own.fold(r.Uint64())
		for range 6 {
			mod.Send(t, mod.Nobody, Roll{})
		}
	}, mod.Writes[Luck]())
	mod.Handle("rolled", func(t *mod.Tick, rolls []Roll, _ mod.Query0) {
		for i := range rolls {
			r := t.EventRandom(i)
			mod.WriteResource[Luck](t).Events.fold(r.Uint64())
		}
	}, mod.Writes[Luck]())
}

func declareSerial() {
	type Claim struct {
		Prize  mod.Entity
		Visits uint32
		Taken  bool
	}
	type Token struct{}
	mod.Component[Claim]("Claim")
	mod.Component[Token]("Token")
	unclaimed := mod.Has[Token]()

	mod.System("claim", func(t *mod.Tick, q mod.Query1[mod.Write[Claim]]) {
		claim := &q.Columns()[0]
		claim.Visits++
		if mod.Matches(t, claim.Prize, unclaimed) {
			mod.Remove[Token](t, claim.Prize)
			claim.Taken = !mod.Matches(t, claim.Prize, unclaimed)
			t.Stop()
		}
	}, mod.Serial())
}
