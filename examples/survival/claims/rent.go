package main

import "github.com/modhost/modhost/sdk/go/mod"

const day = 24 * 60 * 60 * 1000

// Charge is the economy's event. Sending one twice costs the payer nothing more.
type Charge struct {
	Bill          Bill
	Period, Coins int64
	TooPoor       bool
}

type Bill struct {
	Payer mod.PlayerID
	For   mod.Text[[32]byte]
	Item  uint64
}

// Due is the key of a second table, which sorts the plots by when their rent is due.
type Due struct {
	When   int64
	Column mod.ColumnPos
}

var (
	dues = mod.NewTable[Due, struct{}]("Dues", mod.ReadOnly())

	sayRented = mod.Phrase("claims.rented")
	sayUnpaid = mod.Phrase("claims.unpaid")
)

func init() {
	mod.Event[Charge]("survival:economy/Charge")
	mod.Task("collect", collect, mod.Every(30), plots.Reads(), dues.Reads(), mod.Reads[Rules]())
	mod.Outcome("settle", settle, mod.OwnEvents(), plots.Writes(), dues.Writes())
}

// collect goes on asking for a rent until settle has heard the answer.
func collect(t *mod.Tick) {
	now := mod.WallClock(t)
	for due := range dues.Scan(t).Limit(100).Rows() {
		if due.When > now {
			return
		}
		plot, _ := plots.Get(t, due.Column)
		askRent(t, due.Column, plot)
	}
}

func askRent(t *mod.Tick, column mod.ColumnPos, plot Plot) {
	item := uint64(uint32(column.X))<<32 | uint64(uint32(column.Z))
	bill := Bill{Payer: plot.Owner, For: mod.TextOf[[32]byte]("claims.rent"), Item: item}
	mod.Send(t, mod.Nobody, Charge{Bill: bill, Period: plot.Due, Coins: int64(mod.ReadResource[Rules](t).Rent)})
}

func settle(t *mod.Tick, charges []Charge, cancelled []bool, _ mod.Query0) {
	for i, c := range charges {
		column := mod.ColumnPos{X: int32(c.Bill.Item >> 32), Z: int32(c.Bill.Item)}
		plot, found := plots.Get(t, column)
		if !found || plot.Owner != c.Bill.Payer || plot.Due != c.Period {
			continue
		}
		if cancelled[i] && !c.TooPoor && plot.Paid {
			continue // nobody loses their land because the economy is down
		}
		deletePlot(t, column, plot)
		answer := sayUnpaid
		if !cancelled[i] {
			// Counted from now, so the days for which the server was off are free.
			putPlot(t, column, Plot{Owner: plot.Owner, Due: mod.WallClock(t) + day, Paid: true})
			answer = sayRented
		}
		mod.Reply{ToPlayer: plot.Owner, Phrase: answer, At: column.Corner(), Count: c.Coins}.Do(t)
	}
}
