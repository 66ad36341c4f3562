// Economy keeps every player's coins. Other mods may read the accounts, and change them only with a Charge or a Grant.
package main

import (
	"math"

	"github.com/modhost/modhost/sdk/go/mod"
)

// Rules are the operator's settings.
type Rules struct{ StartingCoins uint32 }

type Account struct{ Coins int64 }

// treasury is the account that charges are paid into.
const treasury mod.PlayerID = 0

var accounts = mod.NewTable[mod.PlayerID, Account]("Accounts", mod.ReadOnly())

func init() { mod.Settings[Rules]("Rules", mod.Default(Rules{StartingCoins: 100})) }

func main() {}

// balance needs no row for a player who has never paid or been paid, so no event that is missed can cost them their start.
func balance(t *mod.Tick, player mod.PlayerID) int64 {
	account, found := accounts.Get(t, player)
	if !found && player != treasury {
		return int64(mod.ReadResource[Rules](t).StartingCoins)
	}
	return account.Coins
}

func deposit(t *mod.Tick, to mod.PlayerID, coins int64) bool {
	has := balance(t, to)
	if coins <= 0 || coins > math.MaxInt64-has {
		return false
	}
	accounts.Put(t, to, Account{has + coins})
	return true
}

// transfer is safe because a system's run is a transaction: both puts land, or neither does.
func transfer(t *mod.Tick, from, to mod.PlayerID, coins int64) bool {
	has := balance(t, from)
	if from == to || coins > has || !deposit(t, to, coins) {
		return false
	}
	accounts.Put(t, from, Account{has - coins})
	return true
}
