package command_test

import (
	"bytes"
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/chat"
	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

// A line is parsed with the host's own commands. Mods' would be beside them.
func Example() {
	var problems problem.List
	assets := pack.ReadAssets(nil, &problems)
	table := command.Compile(assets, func(name string, _ *pack.Mod) (*schema.Schema, error) { return chat.BuiltIn(name), nil }, nil, &problems)
	caller := command.Caller{May: func(*command.Command) bool { return true }, Names: command.Names{
		Player: func(word string) (abi.PlayerID, schema.Entity, bool) { return 1, 1, word == "Ada" },
	}}

	kick, value, _ := table.Parse("kick Ada too loud", caller)
	fmt.Println(kick.Usage(), bytes.Contains(value, []byte("too loud")))
	_, _, mistake := table.Parse("kik Ada", caller)
	fmt.Println(mistake.Word, mistake.Suggestion)
	// Output:
	// /kick <player> [reason...] true
	// kik /kick
}
