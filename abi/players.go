package abi

import "github.com/modhost/modhost/schema"

// Account says which player an entity is. Only the host writes it.
type Account struct {
	// The player, online or not.
	Player PlayerID
	// Their name, which no other player has in any letter case.
	Name schema.Text[[32]byte]
	// Their language, such as "en-US".
	Locale schema.Text[[16]byte]
}

// EntityViewer sets how far a player sees.
type EntityViewer struct {
	// In chunks, up to the host's ViewRadius.
	Radius uint32
}

// OwnedBy gives an entity an owner, who receives what is sent to owners. A player owns their own entity.
type OwnedBy struct {
	// The owner.
	Player PlayerID
}

// Concealed keeps an entity from every client but its owner's.
type Concealed struct{}

// Joined tells that the event's entity is a player who has just come online.
type Joined struct {
	// The player.
	Player PlayerID
	// They have not been here before.
	First bool
}

// Leaving tells that the event's entity is a player who is going offline. The entity is unloaded once this has been handled.
type Leaving struct {
	// The player.
	Player PlayerID
}

// Tell sends an event to one player's client, and to no handler. The tail is its value.
type Tell struct {
	// The player's entity.
	Player Entity
	// The entity that it is about, which the player must see, or nobody.
	Entity Entity
	// The event, which must have an audience.
	Type uint32
}

// Show changes a component in one player's eyes, until either entity goes. The tail is its value, if Showing is Value.
type Show struct {
	// The player's entity.
	Player Entity
	// The entity that looks different.
	Entity Entity
	// The component, which must have an audience.
	Type uint32
	// What the player sees.
	Showing Showing
}

// Showing is what one player sees of a component.
type Showing uint8

const (
	// The value that is given.
	ShowingValue Showing = iota
	// Nothing, as if the entity lacked it.
	ShowingNothing
	// The truth again.
	ShowingTruth
)

// ShowBlock changes a block in one player's eyes, until the real one changes or leaves their view.
type ShowBlock struct {
	// The player's entity.
	Player Entity
	// What they see, or none for air.
	Block BlockID
	// Where.
	At BlockPos
	// Its rotation.
	Rotation uint8
}

// ShowTrueBlock undoes ShowBlock.
type ShowTrueBlock struct {
	// The player's entity.
	Player Entity
	// Where.
	At BlockPos
}

// SeenBy lists the players who had each entity in view at the end of the last tick.
type SeenBy struct{}

// ReadPlayer describes each player who has ever joined.
type ReadPlayer struct{}

// FindPlayer finds the player with each name, in any letter case, online or not.
type FindPlayer struct{}

// PlayerName is a name to look for.
type PlayerName struct {
	// The name.
	Name schema.Text[[32]byte]
}

// PlayerInfo describes a player.
type PlayerInfo struct {
	// Their lasting id.
	Player PlayerID
	// Their entity, or nobody while they are offline.
	Entity Entity
	// Their name.
	Name schema.Text[[32]byte]
}

func playerRecords() []Record {
	return []Record{
		core(command[Tell](KindTell)),
		core(command[Show](KindShow)),
		command[ShowBlock](80),
		command[ShowTrueBlock](81),
		many[SeenBy, Entity, Entity](176),
		one[ReadPlayer, PlayerID, PlayerInfo](177),
		one[FindPlayer, PlayerName, PlayerInfo](178),
	}
}

func playerBuiltins() []Builtin {
	return []Builtin{readOnly(owned[Account]()), plain[EntityViewer](), owned[OwnedBy](), plain[Concealed](), notice[Joined](), notice[Leaving]()}
}
