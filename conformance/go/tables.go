package main

import (
	"iter"

	"github.com/modhost/modhost/sdk/go/mod"
)

type (
	Spot struct {
		X    int32
		Name string
	}
	Stack struct {
		Count int16
		At    mod.Position
	}
	Chest struct {
		Label  string
		Coins  int64
		Stacks []Stack
		Marks  []uint16
		Locked bool
	}
	Ledger struct{ Got, Scanned sum }
)

func (s *sum) spot(k Spot) {
	s.fold(uint64(k.X))
	s.text([]byte(k.Name))
}

func (s *sum) chest(c Chest) {
	s.text([]byte(c.Label))
	s.fold(uint64(c.Coins), uint64(len(c.Stacks)))
	for _, stack := range c.Stacks {
		s.fold(uint64(stack.Count))
		s.floats(float64(stack.At.X), float64(stack.At.Y), float64(stack.At.Z))
	}
	s.fold(uint64(len(c.Marks)))
	for _, mark := range c.Marks {
		s.fold(uint64(mark))
	}
	s.flags(c.Locked)
}

func (s *sum) chests(rows iter.Seq2[Spot, Chest]) {
	for key, row := range rows {
		s.spot(key)
		s.chest(row)
	}
}

func declareTables() {
	chests := mod.NewTable[Spot, Chest]("Chests", mod.Default(Chest{Coins: 5}), mod.ReadOnly(),
		mod.Formerly("Boxes"), mod.Renamed("Caption", "Label"), mod.Renamed("Stacks.Amount", "Stacks.Count"), mod.Discard("Lid"))
	scores := mod.NewTable[string, int64]("Scores")
	members := mod.NewTable[mod.PlayerID, struct{}]("Members")
	mod.Resource[Ledger]("Ledger")

	mod.Task("stock", func(t *mod.Tick) {
		ledger, n := mod.WriteResource[Ledger](t), int64(t.Number)
		key := Spot{int32(n%3 - 1), []string{"chéz", "chest"}[n%2]}
		chest, found := chests.Get(t, key)
		ledger.Got.flags(found)
		chest.Label, chest.Coins, chest.Locked = chest.Label+"é", chest.Coins+n, !chest.Locked
		chest.Stacks, chest.Marks = append(chest.Stacks, Stack{int16(-n), mod.Position{Y: float32(n)}}), []uint16{uint16(n), 300}
		chests.Put(t, key, chest)
		scores.Put(t, "ann", n)
		scores.Put(t, "anna", -n)
		if n%4 == 0 {
			scores.Delete(t, "ann")
		}
		members.Put(t, mod.PlayerID(mod.TextOf[[8]byte](key.Name).Asset()), struct{}{})
		if big := (Spot{9, "big"}); n == 2 {
			chests.Put(t, big, Chest{Marks: make([]uint16, 50000)})
			chest, _ = chests.Get(t, big)
			ledger.Got.fold(uint64(len(chest.Marks)))
			chests.Delete(t, big)
		}
		rows, present := chests.GetEach(t, []Spot{{0, "chest"}, {7, ""}, {-1, "chéz"}})
		for i, row := range rows {
			if ledger.Got.present(present[i]) {
				ledger.Got.chest(row)
			}
		}
		ledger.Scanned.chests(chests.Scan(t).Prefix(Spot{X: 0}, 1).Rows())
		ledger.Scanned.chests(chests.Scan(t).After(Spot{-1, "chéz"}).Limit(3).Rows())
		for name, score := range scores.Scan(t).StartsWith("an").After("annb").Reverse().Rows() {
			ledger.Scanned.text([]byte(name))
			ledger.Scanned.fold(uint64(score))
		}
	}, chests.Writes(), scores.Writes(), members.Writes(), mod.Writes[Ledger]())

	mod.Task("audit", func(t *mod.Tick) {
		ledger := mod.WriteResource[Ledger](t)
		scores.Put(t, "cy", int64(members.Len(t)))
		if score, found := scores.Get(t, "cy"); ledger.Got.present(found) {
			ledger.Got.fold(uint64(score))
		}
		for member := range members.Scan(t).Rows() {
			ledger.Scanned.fold(uint64(member))
		}
	}, scores.BatchWrites(), members.Reads(), mod.Writes[Ledger]())
}
