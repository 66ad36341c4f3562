package client

import (
	"bytes"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

type prediction struct {
	predictor          *effects.Predictor
	definitionsChanged bool
	// record waits for its tick's update, which has the components that conditions ask about.
	record *wire.EffectsRecord

	// timed is the message whose round trip is being measured, and timedAt the tick on which it was sent.
	timed, timedAt uint64
	lead           float64
}

// Predictor returns the player's own stats and effects, [Mirror.Lead] ticks ahead of the mirror. After sending
// a message, give its Predict the sequence number and what the server is expected to do. It is nil until the
// server has sent a record, and while the player is not living. A reload replaces it.
func (m *Mirror) Predictor() *effects.Predictor { return m.predictor }

// Lead returns how many ticks pass on the server between the update that the mirror has and a message that is sent now.
func (m *Mirror) Lead() uint64 { return uint64(m.lead + 0.5) }

func (m *Mirror) timeMessage() {
	if m.timed == 0 {
		m.timed, m.timedAt = m.sequence, m.Tick
	}
}

func (m *Mirror) measureLead() {
	const weight = 0.25
	if m.timed == 0 || m.Acknowledged < m.timed || m.Tick <= m.timedAt {
		return
	}
	// After a stall, predicting further than a second ahead would only be wrong.
	m.lead += weight * (float64(min(m.Tick-m.timedAt-1, uint64(m.Schemas.TickRate))) - m.lead)
	m.timed = 0
}

func (m *Mirror) keepRecord(payload []byte) error {
	record, err := wire.ReadEffectsRecord(payload)
	record.Record = bytes.Clone(record.Record)
	m.record = &record
	return err
}

// predict reconciles with the server's record, if this tick had one, and runs ahead.
func (m *Mirror) predict() error {
	m.measureLead()
	if record := m.record; record != nil {
		if m.record = nil; len(record.Record) == 0 {
			m.predictor = nil
			return nil
		}
		if err := m.makePredictor(); err != nil {
			return err
		}
		if err := m.predictor.Reconcile(record.Tick, schema.Entity(m.Welcome.Handle), record.Record, record.Acknowledged); err != nil {
			return err
		}
	}
	if m.predictor != nil {
		m.predictor.AdvanceTo(m.Tick + m.Lead())
	}
	return nil
}

func (m *Mirror) makePredictor() error {
	if m.predictor != nil && !m.definitionsChanged {
		return nil
	}
	catalog, err := effects.ClientCatalog(m.Schemas.Effects)
	if err == nil {
		m.predictor, err = effects.NewPredictor(catalog, effects.Config{TickRate: m.Schemas.TickRate, Seed: m.Welcome.EffectsSeed, World: surroundings{m}})
	}
	if err == nil {
		m.predictor.Engine().SetHooks(m.Predicted)
		m.definitionsChanged = false
	}
	return err
}

// surroundings answers the predictor's questions from the player's components.
type surroundings struct{ *Mirror }

func (surroundings) Exists(schema.Entity) bool { return false }

func (s surroundings) Player(schema.Entity) (gameMode schema.Asset, isPlayer bool) {
	player, isPlayer := Get[abi.Player](s.Self(), "Player")
	return player.GameMode.Asset(), isPlayer
}

func (s surroundings) Flags(schema.Entity) effects.Flags {
	a, _ := Get[abi.Activity](s.Self(), "Activity")
	return effects.FlagsOf(a.Sprinting, a.Gliding, a.Charging, a.Wielding, a.Suffocating, a.RegenHealth)
}
