package transfer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/travel"
)

// request is one world's call to another. With nothing but From, it says that the caller has started.
type request struct {
	From  string
	Offer *offer        `json:",omitempty"`
	Claim abi.PlayerID  `json:",omitempty"`
	Mail  travel.Values `json:",omitempty"`
}

type offer struct {
	Trunk  travel.Trunk
	Origin string
	Online bool
}

type reply struct {
	Error   string `json:",omitempty"`
	Refused bool   `json:",omitempty"`
}

func (c *Courier) call(world string, r request) error {
	ctx, cancel := c.node.patiently(c.ctx)
	defer cancel()
	r.From = c.Name
	data, err := pack(r)
	if err != nil {
		return err
	}
	l, _ := c.node.known(world)
	if !l.up() {
		if l, err = c.node.readLease(ctx, world); err != nil {
			return err
		} else if !l.up() {
			return fmt.Errorf("the world %s is down", world)
		}
	}
	var answer reply
	if data, err = c.node.backbone.Call(ctx, l.address(world), data); err == nil {
		err = json.Unmarshal(data, &answer)
	}
	switch {
	case err != nil:
		return fmt.Errorf("the world %s does not answer: %w", world, err)
	case answer.Refused:
		return refusal{errors.New(answer.Error)}
	case answer.Error != "":
		return errors.New(answer.Error)
	}
	return nil
}

func (c *Courier) answer(data []byte) []byte {
	err := errStopping
	if c.enter() {
		err = c.serve(data)
		c.work.Done()
	}
	var answer reply
	if err != nil {
		answer = reply{err.Error(), refused(err)}
	}
	data, _ = json.Marshal(answer) // it is plain data
	return data
}

func (c *Courier) serve(data []byte) error {
	var r request
	if err := unpack(codec(), data, &r); err != nil {
		return refusal{err}
	}
	ctx, cancel := c.node.patiently(c.ctx)
	defer cancel()
	if _, known := c.node.known(r.From); !known || r.Offer == nil && r.Claim == 0 && r.Mail == nil {
		if _, err := c.node.readLease(ctx, r.From); err != nil {
			return err
		}
		c.node.announce()
	}
	switch {
	case r.Offer != nil:
		return c.welcome(Record{Origin: r.Offer.Origin}, r.Offer.Trunk, r.Offer.Online)
	case r.Claim != 0:
		return c.claim(ctx, r.Claim)
	case r.Mail != nil:
		return c.apply(func() error { return game.DeliverMail.Apply(c.Game, travel.Mail{From: r.From, Events: r.Mail}) })
	}
	return nil
}

func (c *Courier) claim(ctx context.Context, id abi.PlayerID) error {
	c.logger.Debug("transfer", "step", "asked")
	r, err := c.settleInTurn(ctx, id, occasion{why: abi.ObstacleUnavailable})
	switch {
	case err == nil && r.Owner == c.Name:
		c.logger.Debug("transfer", "step", "claimed")
	case err == nil:
		err = errors.New("the release has been aborted")
	case !refused(err):
		// The claim may have been written all the same.
		c.spawn(func() { _, _ = c.settleAtLast(id, abi.ObstacleUnavailable) })
	}
	return err
}

// greetOthers spares the worlds of other processes the wait for their next look at the leases.
func (c *Courier) greetOthers() {
	for _, world := range c.node.up() {
		if !c.node.runs(world) {
			c.spawn(func() { _ = c.call(world, request{}) }) // they will look anyway
		}
	}
}
