package main

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/modhost/modhost/internal/bots"
)

const maxBots = 20_000

type botsCommand struct {
	URL   string        `arg:"" help:"The server, such as ws://127.0.0.1:7777."`
	Count int           `default:"10" placeholder:"N" help:"How many players to simulate."`
	For   time.Duration `default:"10s" placeholder:"DURATION" help:"How long each plays once it has joined, such as 30s or 5m."`
	Send  []string      `placeholder:"EVENT" help:"The messages that they send, with random values. The default is every one that the mods take."`
	Rate  float64       `default:"2" placeholder:"N" help:"Messages that each sends in a second."`
	Seed  uint64        `placeholder:"N" help:"Decides what they send."`
}

func (b *botsCommand) Run(c *console) error {
	if target, err := url.Parse(b.URL); err != nil || target.Host == "" || target.Scheme != "ws" && target.Scheme != "wss" {
		return wrongCallf("%q is no server's URL; give one such as ws://%s", b.URL, defaultAddress)
	}
	if b.Count < 1 || b.Count > maxBots || b.For <= 0 || !(b.Rate >= 0) {
		return wrongCallf("--count must be from 1 to %d, --for above 0, and --rate at least 0", maxBots)
	}
	ctx := c.untilSignal()
	c.log.Info("connecting", "bots", b.Count, "for", b.For)
	c.begin("connecting")
	report := bots.Run(ctx, b.URL, bots.Options{Count: b.Count, For: b.For, Messages: b.Send, Rate: b.Rate, Seed: b.Seed, Progress: func(playing int) {
		c.begin("playing, with bots online")
		c.progress.count(uint64(playing), uint64(b.Count))
	}})
	c.setResult(report)
	fmt.Fprintf(c.out, "%d connected, %d dropped early; they got %d bytes in %d updates, and sent %d messages\n",
		report.Connected, report.Disconnected, report.Bytes, report.Updates, report.Messages)
	var problems []error
	for reason, count := range report.Problems {
		problems = append(problems, fmt.Errorf("%d of the bots: %s", count, reason))
	}
	return errors.Join(problems...)
}
