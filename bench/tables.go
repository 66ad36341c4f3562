package main

import (
	"fmt"

	"github.com/modhost/modhost/ecs"
)

// In these, each of 1,000 entities uses one account a tick, a different one each time. Only the size of the table differs.
var (
	tablesSmall = workload{name: "tables", size: 1000, unit: perEntity, subjects: nativeAndRust("tables", startTables(1000, readAccounts))}
	tablesLarge = workload{name: "tables-large", size: 1000, unit: perEntity, subjects: nativeAndRust("tables", startTables(100_000, readAccounts))}
	// tablesUpdate also puts each account back, in a serial system.
	tablesUpdate = workload{name: "tables-update", size: 1000, unit: perEntity, subjects: nativeAndRust("tables_update", startTables(100_000, updateAccounts))}
)

type (
	account struct {
		Coins int64
		Name  string
	}
	// customer goes through the accounts in a scattered order.
	customer struct{ Account, Accounts uint32 }
)

func (c *customer) next() uint32 {
	c.Account = (c.Account + 7919) % c.Accounts
	return c.Account
}

func startTables(rows int, visit func(*game, ecs.Table[uint32, account], ecs.Component[customer]) ecs.System) starter {
	return func(s setup) func(*trial) error {
		var accounts ecs.Table[uint32, account]
		var customers ecs.Component[customer]
		s.define = func(g *game) {
			accounts, customers = ecs.NewTable[uint32, account](g.world, "Accounts"), ecs.NewComponent[customer](g.world, "Customer")
		}
		s.native = func(g *game) error { return g.world.AddSystem(visit(g, accounts, customers)) }
		return s.then(func(t *trial, g *game) error {
			order := shuffled(rows)
			for _, id := range order {
				if err := accounts.Put(nil, uint32(id), account{int64(id), fmt.Sprint("player", id)}); err != nil {
					return err
				}
			}
			for i := range t.size {
				g.world.Spawn(customers.Value(customer{uint32(order[i%rows]), uint32(rows)}))
			}
			t.result = func() ([]float64, error) { return []float64{g.total.Of(g.world).X}, nil }
			return nil
		})
	}
}

func (a account) worth() float64 { return float64(a.Coins) + float64(len(a.Name)) }

func readAccounts(g *game, accounts ecs.Table[uint32, account], customers ecs.Component[customer]) ecs.System {
	var ids []uint32
	var rows []account
	var found []bool
	return ecs.System{
		Name: "visit", Columns: []ecs.Access{ecs.Write(customers)}, Uses: []ecs.Access{ecs.Read(accounts), ecs.Write(g.total)},
		Run: func(t *ecs.Tick) {
			ids, rows, found = ids[:0], rows[:0], found[:0]
			for chunk := range t.Chunks {
				column := customers.Write(chunk)
				for i := range column {
					ids, rows, found = append(ids, column[i].next()), append(rows, account{}), append(found, false)
				}
			}
			accounts.GetEach(t, ids, rows, found)
			total := g.total.In(t)
			for _, row := range rows {
				total.X += row.worth()
			}
		},
	}
}

func updateAccounts(g *game, accounts ecs.Table[uint32, account], customers ecs.Component[customer]) ecs.System {
	return ecs.System{
		Name: "visit", Columns: []ecs.Access{ecs.Write(customers)}, Uses: []ecs.Access{ecs.Write(accounts), ecs.Write(g.total)},
		Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				column := customers.Write(chunk)
				for i := range column {
					id := column[i].next()
					row, _ := accounts.Get(t, id)
					g.total.In(t).X += row.worth()
					row.Coins++
					_ = accounts.Put(t, id, row) // an error is a fault too
				}
			}
		},
	}
}
