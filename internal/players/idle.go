package players

// Idle stands in for [Desk.TakeInput] while the world is paused. It drops a session's oldest messages
// before its queue fills, since a connection that is no longer read cannot answer pings.
func (d *Desk) Idle() {
	for _, s := range d.sessions {
		for len(s.messages) > waitingMessages/2 {
			<-s.messages
		}
	}
}
