package mod

import (
	"fmt"
	"strings"
	"testing"
)

type (
	energy struct{ Value float32 }
	named  struct{ Name string }
	loot   struct{ Next Ref[loot] }
)

func idle(*Tick) {}

// declareNatively returns why declaring stopped. Outside Wasm, correct declarations get as far as noHost.
func declareNatively(declarations func()) (message string) {
	before := declared
	defer func() {
		message = fmt.Sprint(recover())
		declared, current, commandsUsed = before, Tick{}, 0
	}()
	declarations()
	declare()
	return ""
}

func TestMisuseSaysWhatToDo(t *testing.T) {
	for want, declarations := range map[string]func(){
		`system "s" uses mod.energy, which is not declared; call mod.Component[mod.energy](`: func() {
			System("s", func(*Tick, Query1[Read[energy]]) {})
		},
		`system "h" uses mod.energy, which is not declared; call mod.Event[`: func() {
			Handle("h", func(*Tick, []energy, Query0) {})
		},
		`a filter uses mod.energy, which is not declared`:                        func() { Lacks[energy]() },
		`a bundle uses mod.energy, which is not declared`:                        func() { NewBundle(energy{}) },
		`a bundle holds a *mod.Position; give mod.NewBundle component values`:    func() { NewBundle(&Position{}) },
		`a mod.Ref uses mod.loot, which is not declared; call mod.AssetKind[`:    func() { AssetNamed[loot]("Gold") },
		`field "Name" of Named is a string, which is not plain data; use a size`: func() { Component[named]("Named") },
		`wrap it in a struct`: func() { Component[float32]("Bare") },
		`declare each Go type once, and built-in types not at`: func() { Component[Position]("Position") },
		`is a mod.Position; give mod.Default a mod.energy`:     func() { Component[energy]("Energy", Default(Position{})) },
		`mod.OwnEvents is for mod.Outcome; remove it from`:     func() { Task("t", idle, OwnEvents()) },
		`is far too long; shorten it`:                          func() { Task(strings.Repeat("x", commandBytes), idle) },
		`"TiredParameters" is the name of a condition's parameters`: func() {
			Component[energy]("TiredParameters")
			Condition("Tired", struct{}{}, func(*Tick, []struct{}, []bool, Query0) {})
		},
		noHost: func() {
			// Every use comes before its declaration.
			System("s", func(*Tick, Query1[Read[energy]]) {}, Has[energy](), In("g"))
			NewBundle(energy{})
			AssetNamed[loot]("Gold")
			AssetKind[loot]("Loot", "Server/Loot")
			Component[energy]("Energy")
			SystemGroup("g")
		},
	} {
		if got := declareNatively(declarations); !strings.Contains(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
}
