// Claims lets players rent columns of terrain, which only they and those whom they trust can change.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// Rules are the operator's settings.
type Rules struct {
	// Rent is in coins, for a column and a day.
	Rent uint32
	// Any mod can name the owner as an edit's actor. If some ids are listed here, only those mods are believed.
	Believe [8]mod.Text[[64]byte]
}

type Plot struct {
	Owner mod.PlayerID
	// Due is when the next rent is, on the wall clock.
	Due int64
	// Paid is false until the first rent has come.
	Paid bool
}

// The events of the files in Server/Commands.
type (
	Claim   struct{}
	Unclaim struct{}
)

// standing is the query of a command about the place where its player is.
type standing = mod.Query2[mod.Read[mod.Account], mod.Read[mod.Position]]

var (
	plots = mod.NewTable[mod.ColumnPos, Plot]("Plots", mod.ReadOnly())

	sayTaken     = mod.Phrase("claims.taken")
	sayNotYours  = mod.Phrase("claims.not_yours")
	sayUnclaimed = mod.Phrase("claims.unclaimed")
)

func init() {
	mod.Settings[Rules]("Rules", mod.Default(Rules{Rent: 10}))
	mod.Event[Claim]("Claim", mod.ReadOnly())
	mod.Event[Unclaim]("Unclaim", mod.ReadOnly())
	mod.Handle("claim", claim, plots.Writes(), dues.Writes(), mod.Reads[Rules]())
	mod.Handle("unclaim", unclaim, plots.Writes(), dues.Writes())
}

func main() {}

// claim takes the land before it asks for the rent, so that of two who claim it at once, only one pays.
func claim(t *mod.Tick, _ []Claim, q standing) {
	accounts, positions := q.Columns()
	for i, account := range accounts {
		column := positions[i].Block().Column()
		if plot, taken := plots.Get(t, column); taken {
			mod.Reply{ToPlayer: account.Player, Phrase: sayTaken, Player: plot.Owner}.Do(t)
			continue
		}
		plot := Plot{Owner: account.Player, Due: mod.WallClock(t)}
		putPlot(t, column, plot)
		askRent(t, column, plot)
	}
}

func unclaim(t *mod.Tick, _ []Unclaim, q standing) {
	accounts, positions := q.Columns()
	for i, account := range accounts {
		column, answer := positions[i].Block().Column(), sayNotYours
		if plot, _ := plots.Get(t, column); plot.Owner == account.Player {
			deletePlot(t, column, plot)
			answer = sayUnclaimed
		}
		mod.Reply{ToPlayer: account.Player, Phrase: answer}.Do(t)
	}
}

func putPlot(t *mod.Tick, column mod.ColumnPos, plot Plot) {
	plots.Put(t, column, plot)
	dues.Put(t, Due{plot.Due, column}, struct{}{})
}

func deletePlot(t *mod.Tick, column mod.ColumnPos, plot Plot) {
	plots.Delete(t, column)
	dues.Delete(t, Due{plot.Due, column})
}
