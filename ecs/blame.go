package ecs

// Actor returns the name of the owner whose commands are landing, as an action sees it. It is "" for the host.
func (w *World) Actor() string {
	if w.actor == nil {
		return ""
	}
	return w.actor.Owner.name()
}

// Spawner returns the name of the owner whose system spawned an entity. It is "" for the host, and for one that has gone.
func (w *World) Spawner(e Entity) string {
	if !w.Alive(e) {
		return ""
	}
	return w.owners[w.slot(e).owner()].Name
}

func (o *Owner) name() string {
	if o == nil {
		return ""
	}
	return o.Name
}
