// A mod with commands, replies, a chat filter and a daily gift.
package main

import (
	"strings"

	"github.com/modhost/modhost/sdk/go/mod"
)

// Purse holds a player's coins, and the day of their last gift.
type Purse struct{ Coins, GiftDay int64 }

// Pay is sent by /pay.
type Pay struct {
	To     mod.Entity
	Amount int64
	Note   mod.Text[[64]byte]
}

// Mint is sent by /bank mint.
type Mint struct {
	For    mod.Entity
	Amount int64
}

// Gift is sent by /bank gift.
type Gift struct{}

var (
	paid     = mod.Phrase("bank.paid")
	received = mod.Phrase("bank.received")
	tooPoor  = mod.Phrase("bank.tooPoor")
	minted   = mod.Phrase("bank.minted")
	gifted   = mod.Phrase("bank.gifted")
	tomorrow = mod.Phrase("bank.tomorrow")
)

func init() {
	mod.Component[Purse]("Purse")
	mod.Event[Pay]("Pay")
	mod.Event[Mint]("Mint")
	mod.Event[Gift]("Gift")
	mod.Handle("pay", pay, mod.Serial(), mod.Reads[Purse]())
	mod.Handle("mint", mint, mod.Serial(), mod.Reads[Purse]())
	mod.Handle("gift", gift, mod.Serial(), mod.Reads[Purse]())
	mod.Handle("filter", filter)
}

func add(t *mod.Tick, e mod.Entity, coins int64) {
	purse, _ := mod.Get[Purse](t, e)
	purse.Coins += coins
	mod.Put(t, e, purse)
}

func pay(t *mod.Tick, payments []Pay, q mod.Query0) {
	for i, payer := range q.Entities() {
		p := payments[i]
		if purse, _ := mod.Get[Purse](t, payer); purse.Coins < p.Amount {
			mod.Reply{To: payer, Phrase: tooPoor, Count: purse.Coins}.Do(t)
			continue
		}
		add(t, payer, -p.Amount)
		add(t, p.To, p.Amount)
		mod.Reply{To: payer, Phrase: paid, Entity: p.To, Count: p.Amount}.Do(t)
		mod.Reply{To: p.To, Phrase: received, Entity: payer, Count: p.Amount, Text: mod.TextOf[[256]byte](p.Note.String())}.Do(t)
	}
}

func mint(t *mod.Tick, orders []Mint, _ mod.Query0) {
	for _, order := range orders {
		add(t, order.For, order.Amount)
		mod.Reply{Everyone: true, Phrase: minted, Entity: order.For, Count: order.Amount}.Do(t)
	}
}

func gift(t *mod.Tick, _ []Gift, q mod.Query0) {
	today := mod.WallClock(t) / (24 * 60 * 60 * 1000)
	for _, e := range q.Entities() {
		purse, _ := mod.Get[Purse](t, e)
		if purse.GiftDay == today {
			mod.Reply{To: e, Phrase: tomorrow}.Do(t)
			continue
		}
		mod.Put(t, e, Purse{Coins: purse.Coins + 10, GiftDay: today})
		mod.Reply{To: e, Phrase: gifted}.Do(t)
	}
}

func filter(t *mod.Tick, lines []mod.Chat, q mod.Query0) {
	for i, speaker := range q.Entities() {
		text := lines[i].Text.String()
		if strings.Contains(text, "http") && !mod.HasPermission(t, speaker, "bank.links") {
			t.Cancel(i)
		}
		lines[i].Text.Set(strings.ReplaceAll(text, "darn", "****"))
	}
}

func main() {}
