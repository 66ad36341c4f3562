package effects

import "github.com/modhost/modhost/schema"

// Release gives back the memory that a despawned entity's slot keeps for its next one. It is for slots that will stay empty for long.
func (g *Engine) Release(handle schema.Entity) error {
	if err := g.enter(); err != nil {
		return err
	}
	defer g.leave()
	number := int(handle.Index() / pageSize)
	if number >= len(g.pages) || g.pages[number] == nil || g.slot(handle.Index()).handle != schema.Nobody {
		return nil
	}
	g.preserve(handle.Index())
	*g.slot(handle.Index()) = entity{}
	// Entities mostly leave in the order of their slots, so a search from the end is short.
	for i := pageSize - 1; i >= 0; i-- {
		if g.pages[number][i].handle != schema.Nobody {
			return nil
		}
	}
	g.pages[number] = nil
	for _, w := range [...]*wheel{&g.stepWheel, &g.regenWheel} {
		for i := number * pageSize; i < min((number+1)*pageSize, len(w.at)); i++ {
			w.at[i] = never
		}
	}
	return nil
}
