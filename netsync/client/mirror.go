package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// Handlers hear of what the server sends, from within [Mirror.Apply]. Any may be nil. Those
// for entities are called once the whole update is in, and Removed before any of it is.
type Handlers struct {
	Packet func(id wire.ID, frameBytes int)

	Spawned, Changed, Removed func(*Entity)
	// Effect hears of each effect on first sight, and then as it changes.
	Effect func(e *Entity, effect abi.EntityEffects, news EffectNews)
	// Predicted is for the predictor's engine. Its hooks also hear replays, which [effects.Engine.Replaying] tells apart.
	Predicted effects.Hooks
	// Event has a nil target for one about the world. It may keep the value.
	Event func(target *Entity, event Value)
}

// Mirror is what one client has been told. The zero value is ready for a connection's first frame.
type Mirror struct {
	Handlers

	Welcome wire.Welcome
	// Schemas and Catalog describe the server's mods. A reload replaces them.
	Schemas wire.Schemas
	Catalog *wire.Catalog
	Texts   wire.Texts
	// Tick is that of the last update, and Acknowledged the last message that the server had handled by then.
	Tick, Acknowledged uint64
	// ViewRadius is in chunks.
	ViewRadius int
	// Terrain is nil until the schemas have come, and for good if SkipTerrain is set.
	Terrain     *terrain.World
	SkipTerrain bool

	entities
	prediction
	differ   wire.Differ
	sequence uint64
}

// Entity returns the entity with a network id, or nil.
func (m *Mirror) Entity(id schema.Entity) *Entity {
	if id == schema.Nobody {
		return nil
	}
	return m.find(id)
}

// Self returns the player's entity, or nil before the first update.
func (m *Mirror) Self() *Entity { return m.Entity(schema.Entity(m.Welcome.ClientID)) }

// Resources returns the world as an entity, whose components are the resources. It is nil before the first update.
func (m *Mirror) Resources() *Entity { return m.find(0) }

// Entities lists those in view, in order of id, until the mirror next changes.
func (m *Mirror) Entities() []*Entity {
	if m.Resources() != nil {
		return m.list[1:]
	}
	return m.list
}

// Text translates a key, or returns it as it is.
func (m *Mirror) Text(key string) string {
	if text, known := m.Texts[strings.ToLower(key)]; known {
		return text
	}
	return key
}

// Apply takes in one frame. The error is a [wire.Goodbye] if the server has ended the connection.
// After any error the mirror is of no further use.
func (m *Mirror) Apply(frame []byte) error {
	id, payload, err := wire.ReadFrame(frame)
	if err != nil {
		return err
	}
	if id == wire.IDGoodbye {
		goodbye := wire.Goodbye{}
		return errors.Join(json.Unmarshal(payload, &goodbye), goodbye)
	}
	if err := m.apply(id, payload); err != nil {
		return fmt.Errorf("the server sent a bad %v packet: %w", id, err)
	}
	if m.Packet != nil {
		m.Packet(id, len(frame))
	}
	return nil
}

func (m *Mirror) apply(id wire.ID, payload []byte) error {
	switch id {
	case wire.IDSetClientID:
		return json.Unmarshal(payload, &m.Welcome)
	case wire.IDSchemas:
		return m.readSchemas(payload)
	case wire.IDTexts:
		m.Texts = nil
		return json.Unmarshal(payload, &m.Texts)
	case wire.IDViewRadius:
		radius, err := wire.ReadFixed[wire.ViewRadius](payload, 1)
		if err == nil {
			m.ViewRadius = int(radius[0].Radius)
		}
		return err
	}
	if m.Catalog == nil {
		return errors.New("it comes before the schemas")
	}
	switch id {
	case wire.IDEntityUpdates:
		return m.readUpdates(wire.NewReader(payload))
	case wire.IDEvents:
		return m.readEvents(wire.NewReader(payload))
	case wire.IDEffectsRecord:
		return m.keepRecord(payload)
	}
	return m.readTerrain(id, payload)
}

func (m *Mirror) readSchemas(payload []byte) (err error) {
	m.Schemas = wire.Schemas{}
	if err = json.Unmarshal(payload, &m.Schemas); err != nil {
		return err
	}
	if m.Catalog, err = m.Schemas.Catalog(); err != nil {
		return err
	}
	m.differ.Catalog, m.definitionsChanged = m.Catalog, true
	return m.readBlockTypes()
}

func (m *Mirror) readEvents(r *wire.Reader) error {
	r.Number() // the tick
	for range r.Count() {
		id := schema.Entity(r.Number())
		var event wire.State
		if m.Catalog.ReadEvent(r, &event); r.Err() != nil {
			break
		}
		if id != schema.Nobody && m.Entity(id) == nil {
			return errors.New("an event is about an entity that the client does not have")
		}
		if m.Event != nil {
			m.Event(m.Entity(id), Value{event.Parts[0], event.Values})
		}
	}
	return r.End()
}

// Message returns the frame that sends an event to the server, and its sequence number. Value is a struct
// of plain data, whose fields go by name; those that it lacks are zero. Its entities are network ids.
func (m *Mirror) Message(name string, value any) (frame []byte, sequence uint64, err error) {
	if m.Catalog == nil || m.Catalog.Type(name) == nil || !m.Catalog.Type(name).Schema.FromClients {
		return nil, 0, fmt.Errorf("the server takes no message called %q; it takes %q", name, m.MessageNames())
	}
	t := m.Catalog.Type(name)
	row := make([]byte, t.Schema.Size)
	if given, isRow := value.([]byte); isRow {
		copy(row, given)
	} else if err := writeStruct(t, row, value); err != nil {
		return nil, 0, err
	}
	m.sequence++
	m.timeMessage()
	message := wire.Message{Sequence: m.sequence}
	t.Quantise(message.Append(t), row, true)
	var w wire.Writer
	m.Catalog.WriteMessage(&w, &message)
	return wire.AppendFrame(nil, wire.IDMessage, w.Bytes(), wire.Raw), m.sequence, nil
}

func writeStruct(t *wire.Type, row []byte, value any) error {
	if value == nil {
		return nil
	}
	copied := reflect.New(reflect.TypeOf(value))
	copied.Elem().Set(reflect.ValueOf(value))
	link, err := t.Link(copied.Elem().Type())
	if err == nil {
		link.Write(row, unsafe.Slice((*byte)(copied.UnsafePointer()), link.View.Size))
	}
	return err
}

// MessageNames lists the events that clients may send.
func (m *Mirror) MessageNames() (names []string) {
	for _, t := range m.Schemas.Types {
		if t.FromClients {
			names = append(names, t.Name)
		}
	}
	slices.Sort(names)
	return names
}
