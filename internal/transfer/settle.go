package transfer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/travel"
	"github.com/modhost/modhost/netsync"
)

// standing is what the world itself has of a player.
type standing struct {
	travel.Visit
	who   players.Identity
	known bool
}

func (s standing) held() bool { return s.known && s.Status != travel.Gone }

func (c *Courier) standing(id abi.PlayerID) (s standing) {
	c.Between(func() {
		p, known := c.Game.Online.Roster.Player(id)
		s = standing{c.office.Visit(id), p.Identity, known}
	})
	return s
}

// twin reports whether the world has a character of its own for a player whose record began in another, as when
// two worlds that ran alone are brought together. It is neither played nor dropped.
func (c *Courier) twin(r Record, local standing) bool {
	return local.held() && local.Epoch == 0 && r.Origin != c.Name
}

// refusal is why a world will not have a player, and trying again is no use.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refused(err error) bool { return errors.As(err, new(refusal)) }

// occasion is what the caller of settle knows.
type occasion struct {
	// joining is who is at the door, if anyone.
	joining *players.Identity
	// why is what mods are told if a frozen player turns out to stay.
	why abi.Obstacle
}

// settle finds out whose a player is, and makes the world agree. That aborts a release of this world's that nobody has
// claimed, and claims one that is meant for it. After an error, nothing is known and the world is as it was. The caller has the player's turn.
func (c *Courier) settle(ctx context.Context, id abi.PlayerID, o occasion) (Record, error) {
	ctx, cancel := c.node.patiently(ctx)
	defer cancel()
	for attempt := 0; ; attempt++ {
		r, err := ReadRecord(ctx, c.node.backbone, id)
		if err != nil {
			return r, err
		}
		local := c.standing(id)
		if r, err = c.propose(ctx, id, r, local, o); err != nil {
			return r, err
		}
		if r.Owner != c.Name {
			c.yield(id, r, local)
			return r, nil
		}
		if r, err = c.write(ctx, id, r); err == nil {
			return r, c.take(id, r, local, o)
		}
		if !errors.Is(err, ErrConflict) || !backOff(ctx, attempt) {
			return r, err
		}
	}
}

// propose returns the record that this world should try to write, or one with another owner.
func (c *Courier) propose(ctx context.Context, id abi.PlayerID, r Record, local standing, o occasion) (Record, error) {
	switch {
	case local.Status == travel.Gone && (r.Owner == "" || r.Epoch < local.Epoch):
		return Record{Owner: local.World, Epoch: local.Epoch}, nil // this world knows more than the read does
	case r.Owner == c.Name && r.Term > c.term:
		return r, errors.Join(ErrSuperseded, c.renewLease(ctx, c.node.Lease))
	case r.Owner == "" && !local.known && c.draining.Load():
		return r, refusal{errStopping}
	case r.Owner == "":
		return Record{Owner: c.Name, Origin: c.Name, Epoch: local.Epoch, revision: r.revision}, nil
	case local.held() && r.Epoch < local.Epoch:
		// Either the read is stale, and the write fails, or the backbone has lost writes.
		return Record{Owner: c.Name, Origin: r.Origin, Epoch: local.Epoch, revision: r.revision}, nil
	case r.Owner == c.Name:
		r.To, r.NextDoor = "", ""
		return r, nil
	case r.To != c.Name && (o.joining == nil || !c.mayRescue(ctx, r)):
		return r, nil
	}
	trunk, err := r.trunk(id)
	if o.joining != nil {
		trunk.Who.Name, trunk.Who.Address = o.joining.Name, o.joining.Address
	}
	if err == nil {
		err = c.welcome(r, trunk, o.joining != nil)
	}
	if err != nil {
		return r, err
	}
	if r.To != c.Name {
		c.logger.Warn("taking a player from a world that is down, as it last saved them", "player", trunk.Who.Name, "from", r.Owner)
		r.NextDoor = ""
	}
	return Record{Owner: c.Name, Origin: r.Origin, Epoch: r.Epoch + 1, From: r.Owner, Door: r.NextDoor, state: r.state, revision: r.revision}, nil
}

func (c *Courier) mayRescue(ctx context.Context, r Record) bool {
	if c.node.RescueAfter == 0 || len(r.state) == 0 {
		return false
	}
	l, err := c.node.readLease(ctx, r.Owner)
	return err == nil && time.Since(l.Until) > c.node.RescueAfter
}

// welcome returns why the world would not have a player, who may need room to come online.
func (c *Courier) welcome(r Record, t travel.Trunk, online bool) (err error) {
	if c.draining.Load() {
		return fmt.Errorf("the world %s is stopping", c.Name)
	}
	if c.twin(r, c.standing(t.Who.PlayerID())) {
		return refusal{fmt.Errorf("the world %s has another character of this player's, from when it ran alone", c.Name)}
	}
	c.Between(func() {
		if err = c.office.Check(t); err == nil {
			err = c.letsIn(t.Who, online)
		}
	})
	if err != nil {
		return refusal{fmt.Errorf("the world %s cannot take the player: %w", c.Name, err)}
	}
	return nil
}

// yield drops what the world has of a player who is another's.
func (c *Courier) yield(id abi.PlayerID, r Record, local standing) {
	c.confirmed.Delete(id)
	if !local.held() || c.twin(r, local) {
		return
	}
	if local.Status != travel.Frozen {
		c.logger.Warn("dropping an old copy of a player who is in another world", "player", local.who.Name, "in", r.Owner)
	}
	var client *netsync.Outbox
	c.Between(func() {
		client = c.Game.Online.Desk.Hold(id)
		if err := game.Depart.Apply(c.Game, travel.Move{Player: id, World: r.Owner, Epoch: r.Epoch}); err != nil {
			c.logger.Error("a player who has left cannot be removed from the save", "player", local.who.Name, "error", err.Error())
		}
	})
	if client != nil {
		client.CloseWith(c.sendOn(local.who, r.Owner))
	}
}

// take makes the world have a player whose record it has just written. Within an epoch the world's own
// copy counts, and not the record's, because only that one agrees with the rest of the world.
func (c *Courier) take(id abi.PlayerID, r Record, local standing, o occasion) (err error) {
	switch {
	case len(r.state) > 0 && (r.Epoch > local.Epoch || !local.held()):
		err = c.arrive(id, r, o)
	case r.Epoch > local.Epoch:
		err = refusal{fmt.Errorf("the world %s has resumed from a save that is older than the player's arrival, and their record has lost their data; restore a later save", c.Name)}
	case local.Status == travel.Frozen:
		err = c.apply(func() error { return game.ThawPlayer.Apply(c.Game, travel.Failure{Player: id, Why: o.why}) })
	}
	if err == nil {
		c.confirmed.Store(id, nil)
	}
	return err
}

func (c *Courier) arrive(id abi.PlayerID, r Record, o occasion) error {
	trunk, err := r.trunk(id)
	if err != nil {
		return refusal{err}
	}
	if o.joining != nil {
		trunk.Who.Name = o.joining.Name // their old one may have been taken since
	}
	err = c.apply(func() error {
		return game.Arrive.Apply(c.Game, travel.Arrival{Trunk: trunk, Epoch: r.Epoch, From: r.From, Door: r.Door})
	})
	if err != nil {
		c.logger.Error("a player cannot be brought into the world; their record keeps their data", "player", trunk.Who.Name, "error", err.Error())
		return refusal{err}
	}
	c.logger.Info("arrived", "player", trunk.Who.Name, "from", r.From)
	return nil
}

func (c *Courier) apply(input func() error) (err error) {
	c.Between(func() { err = input() })
	return err
}

// settleInTurn is settle for a caller that does not have the player's turn.
func (c *Courier) settleInTurn(ctx context.Context, id abi.PlayerID, o occasion) (Record, error) {
	release, err := c.turns.take(ctx, id)
	if err != nil {
		return Record{}, err
	}
	defer release()
	return c.settle(ctx, id, o)
}

// settleAtLast tries until it has an answer, or the courier stops.
func (c *Courier) settleAtLast(id abi.PlayerID, why abi.Obstacle) (r Record, err error) {
	for attempt := 0; ; attempt++ {
		r, err = c.settleInTurn(c.ctx, id, occasion{why: why})
		if err == nil || refused(err) || !backOff(c.ctx, attempt+4) {
			return r, err
		}
	}
}
