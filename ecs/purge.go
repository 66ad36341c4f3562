package ecs

import (
	"maps"
	"slices"
	"strings"
)

// Purge drops for good the data of an owner's dormant types, and forgets that its start-up systems, whose names start with
// its own and a slash, have run. Entities that are then left with no component are removed. It returns how many
// values each type had, and how many entities went. Call it between ticks, and while no draft is open.
func (w *World) Purge(owner string) (values map[string]int, entities int) {
	values = map[string]int{}
	var stripped []Entity
	for _, typ := range w.types {
		if typ.owner == nil || typ.owner.Name != owner || typ.role > RoleResource || w.typesByName[typ.name] == typ {
			continue
		}
		if n := w.valuesOf(typ); n > 0 {
			values[typ.name] += n
		}
		// Tables that are made on the way may hold another of the owner's types, but not this one.
		for _, t := range typ.tables {
			for _, e := range slices.Backward(slices.Clone(t.entities)) {
				w.remove(typ, []command{{entity: e}})
				stripped = append(stripped, e)
			}
		}
		w.timers.drop(typ)
		w.ledger.purge(typ)
		typ.role = retired.role
	}
	for _, e := range stripped {
		if w.locate(e) == w.tables[emptyTable] {
			entities += w.despawn([]command{{entity: e, reason: ReasonRemove}})
		}
	}
	maps.DeleteFunc(w.startedUp, func(system string, _ bool) bool { return strings.HasPrefix(system, owner+"/") })
	return values, entities
}

// SpawnedBy lists the entities that an owner's systems have made, the packed ones too.
func (w *World) SpawnedBy(owner string) (entities []Entity) {
	for i, s := range w.slots {
		if (s.table() != nowhere || s.parked()) && w.owners[s.owner()].Name == owner {
			entities = append(entities, Entity(s.generation)<<32|Entity(i))
		}
	}
	return entities
}

func (ts *timers) drop(typ *Type) {
	for _, a := range ts.due {
		a.events = slices.DeleteFunc(a.events, func(d delayed) bool {
			if d.typ == typ {
				d.sender.timerBytes -= timerBytes(typ)
			}
			return d.typ == typ
		})
	}
}

func (l *ledger) purge(typ *Type) {
	for _, x := range l.layouts {
		if x.typ == typ {
			delete(l.current, x.layoutKey)
			x.typ = nil
		}
	}
}
