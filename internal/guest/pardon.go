package guest

// Pardon lifts the mod's quarantine, between ticks, and forgets the faults that led to it.
func (m *Mod) Pardon() {
	m.strikes = nil
	m.owner.Enable()
}
