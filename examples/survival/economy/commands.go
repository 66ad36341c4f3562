package main

import "github.com/modhost/modhost/sdk/go/mod"

// The fields of these events are the arguments of the files in Server/Commands.
type (
	Balance struct{}
	Pay     struct {
		To    mod.PlayerID
		Coins int64
	}
	// Grant makes new coins. Other mods send it to the world, to pay a reward.
	Grant struct {
		To    mod.PlayerID
		Coins int64
	}
)

var (
	sayBalance  = mod.Phrase("economy.balance")
	sayPaid     = mod.Phrase("economy.paid")
	sayReceived = mod.Phrase("economy.received")
	sayRefused  = mod.Phrase("economy.refused")
	sayGranted  = mod.Phrase("economy.granted")
)

func init() {
	mod.Event[Balance]("Balance")
	mod.Event[Pay]("Pay", mod.ReadOnly()) // so that no other mod can send one in a player's name
	mod.Event[Grant]("Grant")
	mod.Handle("balance", showBalance, accounts.Reads(), mod.Reads[Rules]())
	mod.Handle("pay", pay, accounts.Writes(), mod.Reads[Rules]())
	mod.Handle("grant", grant, accounts.Writes(), mod.Reads[Rules]())
}

func showBalance(t *mod.Tick, _ []Balance, q mod.Query1[mod.Read[mod.Account]]) {
	for _, asker := range q.Columns() {
		mod.Reply{ToPlayer: asker.Player, Phrase: sayBalance, Count: balance(t, asker.Player)}.Do(t)
	}
}

func pay(t *mod.Tick, payments []Pay, q mod.Query1[mod.Read[mod.Account]]) {
	for i, payer := range q.Columns() {
		from, p := payer.Player, payments[i]
		if !transfer(t, from, p.To, p.Coins) {
			mod.Reply{ToPlayer: from, Phrase: sayRefused, Player: p.To, Count: p.Coins, Count2: balance(t, from)}.Do(t)
			continue
		}
		mod.Reply{ToPlayer: from, Phrase: sayPaid, Player: p.To, Count: p.Coins}.Do(t)
		mod.Reply{ToPlayer: p.To, Phrase: sayReceived, Player: from, Count: p.Coins}.Do(t)
	}
}

func grant(t *mod.Tick, grants []Grant, q mod.Query0) {
	for i, granter := range q.Entities() {
		if g := grants[i]; g.To != treasury && deposit(t, g.To, g.Coins) {
			granted := mod.Reply{To: granter, Phrase: sayGranted, Player: g.To, Count: g.Coins}
			granted.Do(t)
			granted.ToPlayer = g.To
			granted.Do(t)
		}
	}
}
