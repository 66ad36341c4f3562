// This mod tries each part of the SDK, and logs what it sees as "topic: values".
package main

import "github.com/modhost/modhost/sdk/go/mod"

// Name tells entities apart in the log.
type Name struct{ Text mod.Text[[16]byte] }

func init() { mod.Component[Name]("Name") }

func name(text string) Name { return Name{mod.TextOf[[16]byte](text)} }

var named = mod.Has[Name]()

// on runs a task on one tick.
func on(tick uint64, task string, run func(*mod.Tick), options ...mod.SystemOption) {
	mod.Task(task, func(t *mod.Tick) {
		if t.Number == tick {
			run(t)
		}
	}, append(options, mod.Reads[Name]())...)
}

func spawn(t *mod.Tick, text string, b mod.Bundle) mod.Entity {
	e := mod.Spawn(t, b)
	mod.Put(t, e, name(text))
	return e
}

func find(t *mod.Tick, text string) mod.Entity {
	entities := mod.Select(t, named)
	names, _ := mod.GetEach[Name](t, entities)
	for i, n := range names {
		if n == name(text) {
			return entities[i]
		}
	}
	return mod.Nobody
}

func nameOf(t *mod.Tick, e mod.Entity) string {
	n, _ := mod.Get[Name](t, e)
	return n.Text.String()
}

func main() {}
