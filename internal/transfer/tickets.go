package transfer

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/travel"
	"github.com/modhost/modhost/netsync/wire"
)

// ticket proves who a client is to one term of one world, whose key signs it. That key ends
// with the process, so the process's own memory is enough to make a ticket work once.
type ticket struct {
	Who     players.Identity
	Nonce   string
	Expires time.Time
}

func signature(key []byte, body string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(body))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Path is where a host serves one of its worlds.
func Path(world string) string { return "/worlds/" + world + "/" }

// sendOn returns the last words for a client whose player is in a world.
func (c *Courier) sendOn(who players.Identity, world string) wire.Goodbye {
	l := *c.lease.Load()
	if world != c.Name {
		ctx, cancel := c.node.patiently(c.ctx)
		defer cancel()
		l, _ = c.node.readLease(ctx, world) // the one that was last read may do
		if !l.up() {
			return wire.Goodbye{Reason: fmt.Sprintf("you are in the world %s, which is down; try again later", world)}
		}
	}
	url := cmp.Or(l.URL, Path(world))
	data, _ := json.Marshal(ticket{who, rand.Text(), time.Now().Add(c.node.TicketLife)}) // it is plain data
	body := base64.RawURLEncoding.EncodeToString(data)
	return wire.Goodbye{
		Reason: fmt.Sprintf("you are in the world %s; connect to %s", world, url),
		Next:   &wire.Redirect{World: world, URL: url + "?" + wire.TicketQuery, Ticket: body + "." + signature(l.Key, body)},
	}
}

// spentTickets holds those that have been used, until they expire.
type spentTickets struct {
	lock    sync.Mutex
	expires map[string]time.Time
	// swept is the latest time at which expired ones were forgotten. It still counts if the clock is set back.
	swept time.Time
}

func (s *spentTickets) spend(t ticket) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	now := time.Now().Round(0)
	if now.Sub(s.swept) > time.Second {
		s.swept = now
		maps.DeleteFunc(s.expires, func(_ string, expires time.Time) bool { return expires.Before(now) })
	}
	if t.Expires.Before(now) || t.Expires.Before(s.swept) {
		return errors.New("your ticket has expired; join again")
	}
	if _, spent := s.expires[t.Nonce]; spent {
		return errors.New("your ticket has been used; join again")
	}
	s.expires[t.Nonce] = t.Expires
	return nil
}

// Redeem says whose a ticket is, once.
func (c *Courier) Redeem(text string) (players.Identity, error) {
	var t ticket
	body, signed, _ := strings.Cut(text, ".")
	data, err := base64.RawURLEncoding.DecodeString(body)
	if !hmac.Equal([]byte(signed), []byte(signature(c.key, body))) || err != nil || json.Unmarshal(data, &t) != nil {
		return players.Identity{}, errors.New("your ticket is not for this world, or the world has restarted since; join again")
	}
	if err := c.tickets.spend(t); err != nil {
		return players.Identity{}, err
	}
	return t.Who, nil
}

// Admit makes sure that a player who is at the door is this world's. If not, the error is a [wire.Goodbye] that sends them on.
func (c *Courier) Admit(ctx context.Context, who players.Identity) (err error) {
	if who, err = who.Clean(); err != nil {
		return err
	}
	if !c.enter() {
		return errStopping
	}
	defer c.work.Done()
	id := who.PlayerID()
	// Settling would abort a move that is about to succeed.
	patience, cancel := c.node.patiently(ctx)
	c.moving.await(patience, id)
	cancel()
	if err := c.screen(ctx, who); err != nil {
		return err
	}
	r, err := c.settleInTurn(ctx, id, occasion{joining: &who, why: abi.ObstacleUnavailable})
	_, confirmed := c.confirmed.Load(id)
	switch {
	case err == nil && r.Owner != c.Name:
		return c.sendOn(who, r.Owner)
	case c.draining.Load():
		return errStopping
	case err == nil || refused(err):
		return err
	case confirmed && c.node.RescueAfter == 0 && c.ctx.Err() == nil && c.standing(id).Status == travel.Here:
		return nil // only this world could have let them go
	}
	c.warn("a player is refused, as it is not known which world has them", "player", who.Name, "error", err.Error())
	return errors.New("the server cannot find out which world you are in; try again in a moment")
}

// screen refuses a new player whom the world would refuse anyway, so that they leave no record that ties them to it.
func (c *Courier) screen(ctx context.Context, who players.Identity) error {
	ctx, cancel := c.node.patiently(ctx)
	defer cancel()
	if c.standing(who.PlayerID()).known {
		return nil
	}
	if r, err := ReadRecord(ctx, c.node.backbone, who.PlayerID()); err != nil || r.Owner != "" {
		return nil // settling deals with either
	}
	return c.apply(func() error { return errors.Join(c.Game.Online.Roster.CanEnrol(who), c.letsIn(who, true)) })
}

// letsIn is for use between ticks. A world that owned a player whom it keeps out would keep them out of every other.
func (c *Courier) letsIn(who players.Identity, needsRoom bool) error {
	o := c.Game.Online
	if needsRoom && !o.Desk.HasRoom() {
		return errors.New("the server is full; try again later")
	}
	if o.Roster.Admit != nil {
		return o.Roster.Admit(who)
	}
	return nil
}
