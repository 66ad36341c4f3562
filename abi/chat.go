package abi

import (
	"reflect"

	"github.com/modhost/modhost/schema"
)

// PhraseID refers to a message of the language files, by its key.
type PhraseID Asset

// AssetKind implements [schema.Reference].
func (PhraseID) AssetKind() string { return "Phrase" }

// Chat is a line that the event's entity, a player, is about to say to everyone. A handler may change or cancel it.
type Chat struct {
	// Who says it. Changing this has no effect.
	Player PlayerID
	// What they say.
	Text schema.Text[[256]byte]
}

// Reply shows a phrase in its reader's language. Each field from Player on fills the parameter with its name, such as {count}.
type Reply struct {
	// The player's entity, or nobody for the terminal.
	To Entity
	// A player, in place of To. One who is offline gets nothing.
	ToPlayer PlayerID
	// The phrase. With none, Text is shown.
	Phrase PhraseID
	// Shown as their name.
	Player PlayerID
	// Likewise.
	Player2 PlayerID
	// Shown as its nameplate.
	Entity Entity
	// Shown as the phrase that it is, or the phrase "names." and its id, or else its id.
	Asset Asset
	// Likewise.
	Asset2 Asset
	// A whole number.
	Count int64
	// Likewise.
	Count2 int64
	// Likewise.
	Count3 int64
	// Likewise.
	Count4 int64
	// A number, shown with at most two decimals.
	Number float64
	// Likewise.
	Number2 float64
	// A place.
	At BlockPos
	// Shown as it is.
	Text schema.Text[[256]byte]
	// Send it to all players and the terminal, in place of To.
	Everyone bool
}

// HasPermission tells whether each entity is a player with a role that gives a permission.
type HasPermission struct {
	// The permission, such as "claims.bypass".
	Permission schema.Text[[64]byte]
}

// PlayerHasPermission tells whether each player, online or not, has a role that gives a permission.
type PlayerHasPermission struct {
	// The permission, such as "claims.bypass".
	Permission schema.Text[[64]byte]
}

// WallClock gives the real time of this tick, in milliseconds since 1970 in UTC. Within a world it never goes back.
type WallClock struct{}

// ChatInput is the message in which a client sends a line: chat, or a command if it starts with a slash. Mods never get it.
type ChatInput struct {
	// The line.
	Text schema.Text[[256]byte]
}

// ChatMessage is the event in which a client gets a line to show. It is plain text, in the player's language.
type ChatMessage struct {
	// The player who said it, or none.
	Player PlayerID
	// Their name.
	Sender schema.Text[[32]byte]
	// The line.
	Text schema.Text[[256]byte]
	// Where it comes from.
	Kind ChatKind
}

// ChatKind says where a line comes from.
type ChatKind uint8

const (
	// A player said it.
	ChatKindSaid ChatKind = iota
	// The server says it to everyone.
	ChatKindAnnouncement
	// The server says it to this player.
	ChatKindReply
	// The server has refused what this player sent.
	ChatKindRefusal
)

func chatRecords() []Record {
	return []Record{
		command[Reply](104),
		one[HasPermission, Entity, none](200),
		one[PlayerHasPermission, PlayerID, none](201),
		one[WallClock, none, int64](202),
	}
}

func chatBuiltins() []Builtin {
	return []Builtin{{Type: reflect.TypeFor[Chat](), Role: RoleEvent, ReadOnly: true, Cancellable: true}}
}
