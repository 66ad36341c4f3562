package guest

import "github.com/modhost/modhost/ecs"

// Strike is a fault that counts towards quarantine.
type Strike struct {
	Tick    uint64
	Culprit ecs.Entity `json:",omitempty"`
}

// Strikes returns the mod's recent strikes, for a save.
func (m *Mod) Strikes() (strikes []Strike) {
	for _, s := range m.strikes {
		strikes = append(strikes, Strike{s.tick, s.culprit})
	}
	return strikes
}

// ResumeStrikes gives a mod that has not run yet those of a save.
func (m *Mod) ResumeStrikes(strikes []Strike) {
	for _, s := range strikes {
		m.strikes = append(m.strikes, strike{s.Tick, s.Culprit})
	}
}
