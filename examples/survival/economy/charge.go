package main

import "github.com/modhost/modhost/sdk/go/mod"

// Charge is how another mod takes a player's coins. It sends one to the world, and reads the
// outcome: the bill is paid unless the event was cancelled.
//
// That outcome handler is a transaction of its own, and may fault when the coins have already gone.
// So a bill is paid only once for each period, and it is safe to send the same charge again.
type Charge struct {
	Bill Bill
	// Period is any number that grows from one payment of a bill to the next.
	Period int64
	Coins  int64
	// TooPoor is set in the outcome. A charge that is cancelled without it is worth trying again.
	TooPoor bool
}

// Bill says who pays for what.
type Bill struct {
	Payer mod.PlayerID
	// For is a name that no other mod uses, such as "claims.rent".
	For mod.Text[[32]byte]
	// Item tells that mod's bills apart.
	Item uint64
}

// receipts holds the last period of each bill that has been paid.
var receipts = mod.NewTable[Bill, int64]("Receipts", mod.ReadOnly())

func init() {
	mod.Event[Charge]("Charge", mod.Cancellable())
	// If this mod faults or is quarantined, nothing must pass for paid. Other handlers may cancel a charge, so they go first.
	mod.Handle("charge", charge, mod.FailClosed(), mod.In("host/Late"), accounts.Writes(), receipts.Writes(), mod.Reads[Rules]())
}

func charge(t *mod.Tick, charges []Charge, _ mod.Query0) {
	for i, c := range charges {
		if last, found := receipts.Get(t, c.Bill); found && c.Period <= last {
			continue
		}
		if c.Coins == 0 || transfer(t, c.Bill.Payer, treasury, c.Coins) {
			receipts.Put(t, c.Bill, c.Period)
		} else {
			charges[i].TooPoor = c.Coins > balance(t, c.Bill.Payer)
			t.Cancel(i)
		}
	}
}
