package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"github.com/modhost/modhost/internal/bots"
	"github.com/modhost/modhost/netsync/client"
)

const (
	// One visit in so many is a new player's.
	newcomerEvery = 10
	// silence is longer than the server waits for the answer to a ping.
	silence = 30 * time.Second
)

// keepVisiting has one bot after another play, until ctx is done or the server fails one.
func keepVisiting(ctx context.Context, url string, seat uint, stay time.Duration) error {
	random := rand.New(rand.NewPCG(uint64(seat), 0))
	var known []client.Options
	for ctx.Err() == nil {
		visitor := random.IntN(len(known) + 1)
		if len(known) == 0 || random.IntN(newcomerEvery) == 0 {
			visitor = len(known)
			known = append(known, client.Options{Name: fmt.Sprintf("bot-%d-%d", seat, visitor), Secret: client.NewSecret(), Predict: true})
		}
		who := known[visitor%len(known)]
		play := bots.Options{For: time.Duration(2 * random.Float64() * float64(stay)), Rate: 4, Seed: random.Uint64()}
		if err := visit(ctx, url, who, play, random.IntN(10)); err != nil {
			return fmt.Errorf("%s: %w", who.Name, err)
		}
	}
	return nil
}

// visit ends in a way that luck, from 0 to 9, decides.
func visit(ctx context.Context, url string, who client.Options, play bots.Options, luck int) error {
	var socket net.Conn
	who.HTTPClient = &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, address string) (_ net.Conn, err error) {
		socket, err = new(net.Dialer).DialContext(ctx, network, address)
		return socket, err
	}}}
	c, err := client.Dial(ctx, url, who)
	if err != nil {
		return err
	}
	err = bots.Play(ctx, c, play)
	switch luck {
	case 0: // the network goes dead
		time.AfterFunc(silence, c.Close)
	case 1, 2: // the client crashes
		_ = socket.Close()
		fallthrough
	default:
		c.Close()
	}
	return err
}
