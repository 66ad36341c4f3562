package abi

import "github.com/modhost/modhost/schema"

// Transfer asks for a player to be moved to another world, with their components, stats and effects.
// Departing or TransferFailed follows on a later tick. It is ignored while they have one under way.
type Transfer struct {
	// The player's entity.
	Player Entity
	// The name of the world.
	World schema.Text[[32]byte]
	// Any text, which Arrived repeats, such as where they should appear.
	Door schema.Text[[32]byte]
}

// Departing tells that the event's entity is a player who is about to leave for another world. Leaving follows at once.
type Departing struct {
	// The player.
	Player PlayerID
	// Where they are going.
	World schema.Text[[32]byte]
}

// Arrived follows Joined for a player who has come from another world. They still have the Position that they had there.
type Arrived struct {
	// The player.
	Player PlayerID
	// The world that they left.
	From schema.Text[[32]byte]
	// What Transfer was given.
	Door schema.Text[[32]byte]
	// They have not been in this world before.
	First bool
}

// TransferFailed tells that the event's entity is a player who stays in this world. If Departing was sent, it follows their next Joined.
type TransferFailed struct {
	// The player.
	Player PlayerID
	// Where they were to go.
	World schema.Text[[32]byte]
	// What stood in the way.
	Why Obstacle
}

// Obstacle is why a transfer failed. The host's log has the details.
type Obstacle uint8

const (
	// No other world has that name.
	ObstacleUnknownWorld Obstacle = iota
	// That world or the broker is down, or this world cannot be saved. It may work later.
	ObstacleUnavailable
	// That world is full, has banned the player or given their name to another, or its mods would lose their data.
	ObstacleRefused
)

// ListWorlds lists every world that this one has heard of, and itself. A world that runs alone lists none.
type ListWorlds struct{}

// FindWorld finds the world with each name.
type FindWorld struct{}

// ReadWorld describes the world at each address.
type ReadWorld struct{}

// WorldName is a name to look for.
type WorldName struct {
	// The name.
	Name schema.Text[[32]byte]
}

// WorldInfo describes a world.
type WorldInfo struct {
	// An event that is sent to this handle goes to that world's handlers, and one that comes from there has it as its entity. No entity has it.
	Address Entity
	// Its name.
	Name schema.Text[[32]byte]
	// It is running, as far as this world knows.
	Up bool
	// It is this world.
	Here bool
}

func travelRecords() []Record {
	return []Record{
		command[Transfer](112),
		many[ListWorlds, none, WorldInfo](208),
		one[FindWorld, WorldName, WorldInfo](209),
		one[ReadWorld, Entity, WorldInfo](210),
	}
}

func travelBuiltins() []Builtin {
	return []Builtin{notice[Departing](), notice[Arrived](), notice[TransferFailed]()}
}
