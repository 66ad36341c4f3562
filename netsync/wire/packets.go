package wire

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// Protocol is the WebSocket subprotocol, which states the version of all of this.
const Protocol = "modhost.v1"

// ID says which packet a frame holds.
type ID uint8

// The packets. Clients send only Hello and Message.
const (
	IDHello           ID = 0
	IDGoodbye         ID = 1
	IDSchemas         ID = 2
	IDMessage         ID = 3
	IDTexts           ID = 4
	IDViewRadius      ID = 32
	IDSetClientID     ID = 100
	IDSetChunk        ID = 131
	IDUnloadChunk     ID = 135
	IDServerSetBlock  ID = 140
	IDServerSetBlocks ID = 141
	IDServerSetFluid  ID = 142
	IDServerSetFluids ID = 143
	IDEntityUpdates   ID = 161
	IDEvents          ID = 162
	IDEffectsRecord   ID = 163
)

var idNames = map[ID]string{
	IDHello: "Hello", IDGoodbye: "Goodbye", IDSchemas: "Schemas", IDMessage: "Message", IDTexts: "Texts", IDViewRadius: "ViewRadius",
	IDSetClientID: "SetClientId", IDSetChunk: "SetChunk", IDUnloadChunk: "UnloadChunk", IDServerSetBlock: "ServerSetBlock",
	IDServerSetBlocks: "ServerSetBlocks", IDServerSetFluid: "ServerSetFluid", IDServerSetFluids: "ServerSetFluids",
	IDEntityUpdates: "EntityUpdates", IDEvents: "Events", IDEffectsRecord: "EffectsRecord",
}

func (id ID) String() string {
	if name, known := idNames[id]; known {
		return name
	}
	return strconv.Itoa(int(id))
}

// Hello is a client's first packet.
type Hello struct {
	Name string
	// Secret proves who the player is. A server's own authentication may take it for a token.
	Secret string
	// Ticket is that of a [Redirect], and takes the place of Name and Secret.
	Ticket string `json:",omitempty"`
	Locale string `json:",omitempty"`
	// Compression lists the codecs that the client accepts.
	Compression []string `json:",omitempty"`
	// Predicts asks for EffectsRecord packets.
	Predicts bool `json:",omitempty"`
}

// Welcome is the payload of SetClientId.
type Welcome struct {
	// ClientID is the network id of the player's entity.
	ClientID uint32 `json:"ClientId"`
	// Player is their lasting id.
	Player uint64 `json:",string"`
	Name   string
	// Handle and EffectsSeed decide the random numbers of the player's own effects.
	Handle, EffectsSeed uint64 `json:",string"`
}

// Goodbye is a server's last packet.
type Goodbye struct {
	Reason string
	// Next is set if the player is in another world, or must join this one again.
	Next *Redirect `json:",omitempty"`
}

// Redirect says where a client should connect, with a Hello that has the Ticket and no Secret.
type Redirect struct {
	World string
	// URL is absolute, or relative to that of the connection.
	URL, Ticket string
}

// TicketQuery marks a URL at which only a ticket is accepted, and so a page of any origin may connect.
const TicketQuery = "ticket"

func (g Goodbye) Error() string { return "the server said: " + g.Reason }

// Schemas describes what the server's mods send. It comes on joining, and after each reload.
type Schemas struct {
	Version  uint32
	TickRate int
	Types    []TypeDescription
	Assets   []string
	// Effects holds the definitions of effects, stats and causes, and Blocks those of blocks and fluids.
	Effects, Blocks json.RawMessage
}

// Texts translates the keys that clients need, in lower case, into the player's language.
type Texts map[string]string

// Message is an event from a client.
type Message struct {
	// Sequence rises with each message, so that the server can say how far it has got.
	Sequence uint64
	State
}

// WriteMessage writes the payload of a Message packet.
func (c *Catalog) WriteMessage(w *Writer, m *Message) {
	w.Number(uint64(c.Version))
	w.Number(m.Sequence)
	c.WriteEvent(w, &m.State)
}

// ReadMessage reads a Message packet, and checks it against its schema. Catalog finds the
// version that it was written for, or returns nil, and the message then has no parts.
func ReadMessage(payload []byte, catalog func(version uint64) *Catalog) (m Message, err error) {
	r := NewReader(payload)
	c := catalog(r.Number())
	if m.Sequence = r.Number(); c == nil {
		return m, r.Err()
	}
	c.ReadEvent(r, &m.State)
	if err := r.End(); err != nil {
		return m, err
	}
	if t := m.Parts[0]; !t.Schema.FromClients {
		return m, fmt.Errorf("clients may not send %s", t.Schema.Name)
	}
	return m, m.Parts[0].check(m.Values)
}
