package host

import (
	"errors"
	"strings"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// Command runs a line as the terminal would, with every permission, and returns the replies that come at once. The error
// says why the host refused it. It waits for the tick to end, so call it on any goroutine, but not within a tick or [Host.Between].
func (h *Host) Command(line string) (replies []string, err error) {
	h.Between(func() {
		if err = errors.New("the host is closed"); !h.closed.Load() {
			replies, err = h.game.Command(line)
		}
	})
	return replies, err
}

// Phrase returns the reference to a key of the language files.
func Phrase(key string) abi.PhraseID { return abi.PhraseID(schema.AssetOf(strings.ToLower(key))) }

// Reply records the command from a system. If its phrase does not exist, the run fails.
func (h *Host) Reply(t *ecs.Tick, reply abi.Reply) { failOn(t, h.online.Chat.Reply(t, &reply)) }

// HasPermission reports whether a player, online or not, has a role that gives a permission. Systems may call it.
func (h *Host) HasPermission(player abi.PlayerID, permission string) bool {
	return h.online.Chat.HasPermission(player, permission)
}

// WallClock returns the time as mods see it. [Host.Run] feeds it the real time, and [Host.Step] moves it on by one tick's length. Systems may call it.
func (h *Host) WallClock() time.Time { return h.game.Now() }
