// Package bots simulates players, to load and to try a server.
package bots

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"math"
	random "math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/schema"
)

// Options say what the bots do.
type Options struct {
	Count int
	// For is how long each plays once it has joined.
	For time.Duration
	// Messages names those to send. Nil is every one that a mod takes.
	Messages []string
	// Rate is in messages a second, for each bot.
	Rate float64
	Seed uint64
	// Progress, if set, hears how many are playing whenever that changes. Its calls never overlap.
	Progress func(playing int)
}

// Report is what came of it.
type Report struct {
	// Connected counts the bots that joined, and Disconnected those of them that were dropped early.
	Connected, Disconnected int
	// Bytes and Updates are what all received, and Messages what they sent.
	Bytes, Updates, Messages int64
	// Problems counts the bots that could not join or were dropped, by the reason.
	Problems map[string]int
}

// joiningAtOnce keeps a crowd of bots from looking like a flood.
const joiningAtOnce = 32

// patience is how long a bot waits to be let in.
const patience = 30 * time.Second

// Run plays for the time given, or until ctx is done. Each run's bots are new players.
func Run(ctx context.Context, url string, options Options) Report {
	report, crew := Report{Problems: map[string]int{}}, rand.Text()[:5]
	var lock sync.Mutex
	var playing sync.WaitGroup
	joining := make(chan struct{}, joiningAtOnce)
	online := 0
	count := func(change int) {
		lock.Lock()
		defer lock.Unlock()
		if online += change; options.Progress != nil {
			options.Progress(online)
		}
	}
	for i := range options.Count {
		playing.Go(func() {
			b := newBot(options, i)
			joining <- struct{}{}
			dialling, stop := context.WithTimeout(ctx, patience)
			defer stop()
			c, err := client.Dial(dialling, url, client.Options{Name: fmt.Sprintf("bot-%s-%d", crew, i+1), Predict: true, SkipTerrain: true})
			<-joining
			if err == nil {
				count(+1)
				err = b.play(ctx, c)
				count(-1)
				c.Close()
			} else if ctx.Err() != nil {
				return
			}
			lock.Lock()
			defer lock.Unlock()
			report.add(b, err)
		})
	}
	playing.Wait()
	return report
}

func (r *Report) add(b *bot, err error) {
	if err != nil {
		r.Problems[err.Error()]++
	}
	if b.Client == nil {
		return
	}
	if r.Connected++; err != nil {
		r.Disconnected++
	}
	r.Bytes, r.Updates, r.Messages = r.Bytes+b.Bytes, r.Updates+b.updates, r.Messages+b.messages
}

type bot struct {
	*client.Client
	Options
	random            *random.Rand
	updates, messages int64
}

func newBot(options Options, number int) *bot {
	return &bot{Options: options, random: random.New(random.NewPCG(options.Seed, uint64(number)))}
}

// Play has one bot play on a connection, for a caller that decides who joins and how they leave.
func Play(ctx context.Context, c *client.Client, options Options) error {
	return newBot(options, 0).play(ctx, c)
}

// lastUpdate is how long a bot whose time is up waits for one. If it comes, the connection stays open.
const lastUpdate = time.Second

func (b *bot) play(ctx context.Context, c *client.Client) error {
	ctx, stop := context.WithTimeout(ctx, b.For+lastUpdate)
	defer stop()
	b.Client = c
	for began := time.Now(); time.Since(began) < b.For; b.updates++ {
		err := c.Next(ctx)
		for due := int64(time.Since(began).Seconds() * b.Rate); err == nil && b.messages < due && len(b.choices()) > 0; b.messages++ {
			err = b.sendAny(ctx)
		}
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (b *bot) choices() []string {
	if b.Messages != nil {
		return b.Messages
	}
	// The host's own messages, such as chat, are not for random values.
	return slices.DeleteFunc(b.MessageNames(), func(name string) bool { return !strings.Contains(name, "/") })
}

func (b *bot) sendAny(ctx context.Context) error {
	choices := b.choices()
	name := choices[b.random.IntN(len(choices))]
	var row []byte
	if t := b.Catalog.Type(name); t != nil {
		row = make([]byte, t.Schema.Size)
		for _, f := range t.Schema.Fields {
			for element := range slices.Chunk(f.In(row), f.Kind.Size()) {
				copy(element, binary.LittleEndian.AppendUint64(nil, b.value(f.Kind)))
			}
		}
	}
	_, err := b.Send(ctx, name, row)
	return err
}

// value returns the bits of what a player might send: a direction, a small choice, an asset, or someone in view.
func (b *bot) value(kind schema.Kind) uint64 {
	switch kind {
	case schema.KindFloat32:
		return uint64(math.Float32bits(2*b.random.Float32() - 1))
	case schema.KindFloat64:
		return math.Float64bits(2*b.random.Float64() - 1)
	case schema.KindEntity:
		return uint64(b.Entities()[b.random.IntN(len(b.Entities()))].ID)
	case schema.KindBool:
		return b.random.Uint64N(2)
	case schema.KindAsset:
		if ids := b.Catalog.Describe().Assets; len(ids) > 0 {
			return uint64(schema.AssetOf(ids[b.random.IntN(len(ids))]))
		}
		return 0
	case schema.KindText:
		return 0
	}
	return b.random.Uint64N(4)
}
