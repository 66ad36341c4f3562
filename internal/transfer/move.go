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

var errUnknownWorld = errors.New("no other world has that name")

func obstacleOf(err error) abi.Obstacle {
	switch {
	case errors.Is(err, errUnknownWorld):
		return abi.ObstacleUnknownWorld
	case refused(err):
		return abi.ObstacleRefused
	}
	return abi.ObstacleUnavailable
}

// move is one transfer.
type move struct {
	*Courier
	id       abi.PlayerID
	to, door string
	who      players.Identity
	// client is the player's connection, once they are frozen.
	client *netsync.Outbox
	frozen bool
}

func (c *Courier) onTransfer(id abi.PlayerID, to, door string) { c.begin(id, to, door) }

// begin starts a transfer, and returns where its outcome will be.
func (c *Courier) begin(id abi.PlayerID, to, door string) <-chan error {
	outcome := make(chan error, 1)
	end, _ := c.moving.try(id)
	switch {
	case end == nil:
		outcome <- errors.New("the player is already on their way to a world")
	case !c.enter():
		end()
		outcome <- errStopping
	default:
		go func() {
			defer c.work.Done()
			err := (&move{Courier: c, id: id, to: to, door: door}).run()
			end()
			outcome <- err
		}()
	}
	return outcome
}

// Transfer moves a player, online or not, and returns nil once the other world owns them.
// If ctx ends first, the transfer goes on, and its outcome is unknown.
func (c *Courier) Transfer(ctx context.Context, id abi.PlayerID, to, door string) error {
	select {
	case err := <-c.begin(id, to, door):
		return err
	case <-ctx.Done():
		return fmt.Errorf("the transfer is still under way: %w", ctx.Err())
	}
}

func (m *move) run() error {
	began := time.Now()
	m.sending <- struct{}{}
	before, err := m.send()
	<-m.sending
	if !m.frozen {
		m.logFailure(err)
		m.Between(func() {
			_ = game.FailTransfer.Apply(m.Game, travel.Failure{Player: m.id, World: m.to, Why: obstacleOf(err)}) // it never fails
		})
		return err
	}
	// From the release on, a failure says nothing about whose the player is.
	defer time.AfterFunc(3*m.node.Timeout, func() { m.dismiss("your move is taking long; join again in a moment") }).Stop()
	after, unsettled := m.settleAtLast(m.id, obstacleOf(err))
	if unsettled != nil {
		m.dismiss("your move is not finished; join again in a moment")
		return fmt.Errorf("the player stays frozen until it is known where they are: %w", unsettled)
	}
	m.step("settled")
	if m.client != nil {
		m.client.CloseWith(m.sendOn(m.who, after.Owner))
	}
	if after.Epoch > before.Epoch {
		m.logger.Info("moved", "player", m.who.Name, "to", m.to, "took", time.Since(began).Round(time.Millisecond))
		return nil
	}
	if err == nil {
		err = errors.New("the other world has lost its claim")
	}
	m.logFailure(err)
	return err
}

func (m *move) logFailure(err error) {
	m.warn("a transfer failed, and the player stays", "player", m.who.Name, "to", m.to, "error", err.Error())
}

func (m *move) step(name string) { m.logger.Debug("transfer", "step", name, "player", m.who.Name) }

func (m *move) dismiss(reason string) {
	if m.client != nil {
		m.client.Close(reason)
	}
}

// send takes the steps up to the claim, and returns the record as it was before them.
func (m *move) send() (r Record, err error) {
	local := m.standing(m.id)
	m.who = local.who
	if _, known := m.node.known(m.to); !known || m.to == m.Name {
		return r, errUnknownWorld
	}
	if !local.held() {
		return r, refusal{errors.New("the player is not in this world")}
	}
	release, err := m.turns.take(m.ctx, m.id)
	if err != nil {
		return r, err
	}
	r, err = m.release()
	// The other world may be calling this one about the same player.
	if release(); err == nil {
		err = m.call(m.to, request{Claim: m.id})
	}
	return r, err
}

func (m *move) release() (r Record, err error) {
	if r, err = m.settle(m.ctx, m.id, occasion{why: abi.ObstacleUnavailable}); err != nil {
		return r, err
	} else if r.Owner != m.Name {
		return r, refusal{fmt.Errorf("the player is in the world %s", r.Owner)}
	}
	if err := m.offer(r); err != nil {
		return r, err
	}
	m.step("offered")
	released := r
	if released.state, err = m.freeze(); err != nil {
		return r, err
	}
	m.step("frozen")
	// Whatever the player has dropped or traded must be on disk before anyone else can have them.
	if err := m.saveAfterNow(); err != nil {
		return r, err
	}
	m.step("saved")
	ctx, cancel := m.node.patiently(m.ctx)
	defer cancel()
	released.To, released.NextDoor = m.to, m.door
	if _, err = m.write(ctx, m.id, released); err == nil {
		m.step("released")
	}
	return r, err
}

// offer asks whether the other world would have the player, so that most failures never interrupt their play.
func (m *move) offer(r Record) error {
	o := offer{Origin: r.Origin}
	err := m.apply(func() (err error) {
		o.Trunk, err = m.office.Export(m.id)
		o.Online = m.Game.Online.Desk.Outbox(m.id) != nil
		return err
	})
	if err != nil {
		return err
	}
	o.Trunk.Who.Address = m.who.Address // for bans, which no longer go by address once a player has arrived
	return m.call(m.to, request{Offer: &o})
}

func (m *move) freeze() ([]byte, error) {
	var trunk travel.Trunk
	err := m.apply(func() (err error) {
		m.client, m.frozen = m.Game.Online.Desk.Hold(m.id), true
		if err = game.FreezePlayer.Apply(m.Game, travel.Move{Player: m.id, World: m.to}); err == nil {
			trunk, err = m.office.Export(m.id)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return pack(trunk)
}
