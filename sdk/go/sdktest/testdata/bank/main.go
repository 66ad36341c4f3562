// A bank, which shows tables.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type Account struct {
	Name    string
	Coins   int64
	History []Payment
}

type Payment struct {
	To    mod.PlayerID
	Coins int64
}

type Pay struct {
	From, To mod.PlayerID
	Coins    int64
}

var accounts = mod.NewTable[mod.PlayerID, Account]("Accounts")

func init() {
	mod.Event[Pay]("Pay")
	mod.Handle("pay", func(t *mod.Tick, pays []Pay, _ mod.Query0) {
		for _, pay := range pays {
			from, _ := accounts.Get(t, pay.From)
			if pay.Coins <= 0 || from.Coins < pay.Coins {
				continue
			}
			from.Coins -= pay.Coins
			from.History = append(from.History, Payment{pay.To, pay.Coins})
			accounts.Put(t, pay.From, from)

			to, _ := accounts.Get(t, pay.To)
			to.Coins += pay.Coins
			accounts.Put(t, pay.To, to)
		}
	}, accounts.Writes())
}

func main() {}
