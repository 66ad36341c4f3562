package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Badge struct{ N int32 }
	// Grave remembers an entity after it has gone.
	Grave struct{ Entity mod.Entity }
	Trace struct{ Digits uint32 }
)

var (
	badged  = mod.NewBundle(Badge{1})
	reasons = map[mod.Reason]string{
		mod.ReasonSpawn: "spawn", mod.ReasonLoad: "load", mod.ReasonAttach: "attach",
		mod.ReasonDetach: "detach", mod.ReasonRemove: "remove", mod.ReasonUnload: "unload",
	}
)

func init() {
	mod.Component[Badge]("Badge")
	mod.Resource[Grave]("Grave")
	mod.Observe("badges", func(t *mod.Tick, badges []Badge, why []mod.Reason, _ mod.Query0) {
		for i := range badges {
			mod.Logf("observe: tick %d %s %d %v", t.Number, reasons[why[i]], badges[i].N, why[i].Gained())
		}
	})
	on(2, "spawn", func(t *mod.Tick) { spawn(t, "original", badged) })
	on(3, "load", func(t *mod.Tick) {
		mod.Put(t, mod.Load(t, badged), name("loaded"))
		mod.Add(t, find(t, "original"), Badge{2}) // it has one, so this does nothing
	})
	on(4, "clone", func(t *mod.Tick) {
		mod.Put(t, mod.Clone(t, find(t, "original")), name("clone"))
		mod.Put(t, find(t, "loaded"), Badge{3})
	})
	on(5, "load clone", func(t *mod.Tick) { mod.Put(t, mod.LoadClone(t, find(t, "loaded")), name("loaded clone")) })
	on(6, "detach", func(t *mod.Tick) { mod.Remove[Badge](t, find(t, "clone")) })
	on(7, "attach", func(t *mod.Tick) { mod.Add(t, find(t, "clone"), Badge{4}) })
	on(8, "unload", func(t *mod.Tick) { mod.Unload(t, find(t, "loaded")) })
	on(9, "despawn", func(t *mod.Tick) {
		mod.WriteResource[Grave](t).Entity = find(t, "clone")
		mod.Despawn(t, find(t, "clone"))
	}, mod.Writes[Grave]())
	on(10, "gone", func(t *mod.Tick) {
		gone, original := mod.ReadResource[Grave](t).Entity, find(t, "original")
		removal, _ := mod.WhyGone(t, gone)
		_, known := mod.WhyGoneEach(t, []mod.Entity{original, gone})
		mod.Logf("gone: %v %v, tick %d %s by %v, %v", mod.Exists(t, original), mod.Exists(t, gone),
			removal.Tick, reasons[removal.Reason], removal.By, known)
	}, mod.Reads[Grave]())

	mod.Resource[Trace]("Trace")
	digit := func(task string, n uint32, options ...mod.SystemOption) {
		on(2, task, func(t *mod.Tick) {
			trace := mod.WriteResource[Trace](t)
			trace.Digits = trace.Digits*10 + n
		}, append(options, mod.Writes[Trace]())...)
	}
	digit("a", 4, mod.In("second"))
	digit("b", 3, mod.In("first"), mod.After("c"))
	digit("c", 2, mod.In("first"))
	digit("d", 1, mod.Before("first"))
	mod.SystemGroup("second", mod.After("first"))
	mod.SystemGroup("first")
	on(3, "trace", func(t *mod.Tick) { mod.Logf("order: %d", mod.ReadResource[Trace](t).Digits) }, mod.Reads[Trace]())
}
