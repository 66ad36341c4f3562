package netsync

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// MaxOwnerCells bounds the components and resources that one mod sends to clients, as each is compared on every tick.
const MaxOwnerCells = 4 * wire.MaxCells

// Description is what clients are told besides the world's types.
type Description struct {
	// Version must differ from that of the content before.
	Version uint32
	// Assets lists the ids that clients may have to name.
	Assets []string
	// Effects and Blocks are those of [wire.Schemas].
	Effects, Blocks json.RawMessage
	// Texts may be called on any goroutine.
	Texts func(locale string) wire.Texts
}

// Content is one version of what a world's mods send and accept.
type Content struct {
	catalog   *wire.Catalog
	types     map[*ecs.Type]*wire.Type
	resources []*ecs.Type
	// authors holds, by the number of a type, the mod that declared it.
	authors []string
	// The types that the host derives.
	model, stat, effect *wire.Type

	schemas *packet
	texts   func(locale string) wire.Texts
}

// NewContent describes a world, which may be a draft. Each line of the error names a type that cannot be sent.
func NewContent(world *ecs.World, d Description) (*Content, error) {
	c := &Content{catalog: wire.NewCatalog(d.Version, d.Assets), types: map[*ecs.Type]*wire.Type{}, texts: d.Texts}
	var problems []error
	cells := map[*ecs.Owner]int{}
	for typ := range world.Types() {
		problems = append(problems, c.add(typ, cells))
	}
	c.model, c.stat, c.effect = c.catalog.Type("Model"), c.catalog.Type("EntityStats"), c.catalog.Type("EntityEffects")

	description := c.catalog.Describe()
	description.TickRate, description.Effects, description.Blocks = world.TickRate(), d.Effects, d.Blocks
	payload, err := json.Marshal(description)
	if len(payload) > wire.MaxServerPayload {
		err = fmt.Errorf("the mods' types and assets take %d bytes to describe to a client, and the limit is %d; load fewer", len(payload), wire.MaxServerPayload)
	}
	c.schemas = newPacket(wire.IDSchemas, payload)
	return c, errors.Join(append(problems, err)...)
}

func (c *Content) add(typ *ecs.Type, cells map[*ecs.Owner]int) error {
	spec := typ.Spec()
	if spec.Schema == nil || spec.Schema.Audience == schema.ToNobody && !spec.Schema.FromClients {
		return nil
	}
	role := wire.Component
	switch {
	case spec.Role == ecs.RoleEvent:
		role = wire.Event
	case spec.Role == ecs.RoleResource:
		role = wire.Resource
	case typ.Name() == "EntityStats" || typ.Name() == "EntityEffects":
		role = wire.Entry
	}
	if role != wire.Event && spec.Schema.FromClients {
		return fmt.Errorf("%s is no event, and clients can send only events", typ.Name())
	}
	if role == wire.Resource && spec.Schema.Audience == schema.ToOwner {
		return fmt.Errorf("%s is a resource, which has no owner; send it to viewers", typ.Name())
	}
	t, err := c.catalog.Add(spec.Schema, role)
	if err != nil {
		return err
	}
	c.authors = append(c.authors, spec.Owner.Name)
	if c.types[typ] = t; role == wire.Resource {
		c.resources = append(c.resources, typ)
	}
	if before := cells[spec.Owner]; role != wire.Event && spec.Owner.Name != "" {
		if cells[spec.Owner] += t.Cells(); before <= MaxOwnerCells && cells[spec.Owner] > MaxOwnerCells {
			return fmt.Errorf("%s takes its mod past %d values in components and resources for clients; send fewer, or use events", typ.Name(), MaxOwnerCells)
		}
	}
	return nil
}

// textsIn leaves the translating to whoever drains the outbox.
func (c *Content) textsIn(locale string) *packet {
	return &packet{id: wire.IDTexts, build: func() []byte { return mustJSON(c.texts(locale)) }}
}

// mustJSON is for values that always marshal.
func mustJSON(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
