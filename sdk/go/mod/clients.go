package mod

import "unsafe"

// ToViewers sends a component or an event to the clients that see its entity. Every client gets
// such a resource, settings, or event for the world. A field's `wire` tag says how it travels:
// "precision=0.01" rounds its floats, "owner" keeps it for the owner, and "server" keeps it from all.
func ToViewers() TypeOption { return func(d *dataType) { d.handling.Audience = abiAudienceViewers } }

// ToOwner sends a component or an event only to the client of the player who owns its entity.
func ToOwner() TypeOption { return func(d *dataType) { d.handling.Audience = abiAudienceOwner } }

// FromClients lets clients send an event, which then comes from their player's entity.
func FromClients() TypeOption { return func(d *dataType) { d.handling.FromClients = true } }

// Tell sends an event to one player's client, and to no handler. It is about an entity
// that they see, or [Nobody]. E must be [ToViewers] or [ToOwner].
func Tell[E any](t *Tick, player, about Entity, event E) {
	body := abiTell{Player: player, Entity: about, Type: keyOf[E]().find(t.system.title, "Event").number}
	commandWithTail(kindTell, body, event)
}

// Show makes one player see this value of an entity's component, whatever the truth,
// until [ShowTruth]. T must be [ToViewers] or [ToOwner].
func Show[T any](t *Tick, player, e Entity, component T) {
	commandWithTail(kindShow, show[T](t, player, e, abiShowingValue), component)
}

// Hide makes one player see an entity without its component T, until [ShowTruth].
func Hide[T any](t *Tick, player, e Entity) {
	*command[abiShow](kindShow) = show[T](t, player, e, abiShowingNothing)
}

// ShowTruth undoes [Show] and [Hide].
func ShowTruth[T any](t *Tick, player, e Entity) {
	*command[abiShow](kindShow) = show[T](t, player, e, abiShowingTruth)
}

func show[T any](t *Tick, player, e Entity, showing abiShowing) abiShow {
	return abiShow{Player: player, Entity: e, Type: keyOf[T]().find(t.system.title, "Component").number, Showing: showing}
}

// commandWithTail is for a body whose size is a multiple of 8, so that the tail is aligned.
func commandWithTail[Body, Tail any](kind uint32, body Body, tail Tail) {
	at := place(kind, unsafe.Sizeof(body)+unsafe.Sizeof(tail), submit)
	*(*Body)(at), *(*Tail)(unsafe.Add(at, unsafe.Sizeof(body))) = body, tail
}
