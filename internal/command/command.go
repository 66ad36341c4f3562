// Package command turns a line that someone typed into the value of an event. [Compile] checks a
// command's file, a [Table] gives commands their names, and [Table.Parse] reads a line. It knows nothing of worlds.
package command

import (
	"encoding/json"
	"math/big"
	"strings"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/schema"
)

// file is a command, or a subcommand, as it is written.
type file struct {
	Event       string           `doc:"The event that the command sends. One with Subcommands may have none."`
	Arguments   []argumentFile   `doc:"What is typed after the name, in order. Default: every field of the event that Fields leaves out."`
	Fields      *jsonc.Node      `doc:"Values for the event's fields, in place of its defaults."`
	Help        string           `doc:"What it does: the key of a phrase, or else plain text."`
	Aliases     []string         `doc:"Other names for it."`
	Permission  string           `doc:"What a role needs to run it. Default: that of the command above, or the mod's Name, a dot and the command's."`
	Everyone    *bool            `doc:"Every player may run it. Default: false, or as the command above unless this has its own Permission."`
	PlayersOnly *bool            `doc:"The terminal may not run it. Default: false, or as the command above."`
	Subcommands map[string]*file `doc:"A word to the command that it starts."`
}

type argumentFile struct {
	Field    string   `doc:"The field that it fills. A struct, such as a place, takes one argument for each of its fields."`
	Name     string   `doc:"What the usage line calls it. Default: the field's name."`
	Optional bool     `doc:"It may be left out, and the field then has its default."`
	Rest     bool     `doc:"For the last text: it takes the rest of the line as typed."`
	Min      *float64 `doc:"The least number."`
	Max      *float64 `doc:"The greatest number."`
	Choices  []string `doc:"The words to choose from. A text gets the word, an asset that id, and a whole number its place, from 0."`
}

// Schema returns the JSON Schema of a command's file.
func Schema() json.RawMessage { return jsonc.Schema[file]("modhost command", jsonc.RejectUnknown) }

// Command is a command or a subcommand.
type Command struct {
	// Path is what to type to reach it, such as "role grant".
	Path string
	Help string
	// Permission is in lower case. It is needed unless the command is for Everyone.
	Permission            string
	Everyone, PlayersOnly bool
	// Event is nil for one that only has subcommands.
	Event       *schema.Schema
	Subcommands []*Command

	// names holds its name and then its aliases, in lower case.
	names []string
	// start is the event's value before any argument.
	start     []byte
	arguments []argument
}

type argument struct {
	schema.Field
	label          string
	optional, rest bool
	// joined says that it comes whenever the one before does, as a place's Y does.
	joined bool
	// least and most bound a number.
	least, most *big.Rat
	choices     []string
}

// Usage returns a line such as "/pay <to> <amount> [note...]".
func (c *Command) Usage() string {
	words := []string{"/" + c.Path}
	for _, a := range c.arguments {
		word := a.label
		if a.choices != nil {
			word = strings.Join(a.choices, "|")
		} else if a.rest {
			word += "..."
		}
		if a.optional {
			words = append(words, "["+word+"]")
		} else {
			words = append(words, "<"+word+">")
		}
	}
	return strings.Join(words, " ")
}

// Runnable lists those of the command and its subcommands that have an event, and that may allows.
func (c *Command) Runnable(may func(*Command) bool) (list []*Command) {
	if c.Event != nil && may(c) {
		list = append(list, c)
	}
	for _, sub := range c.Subcommands {
		list = append(list, sub.Runnable(may)...)
	}
	return list
}

func (c *Command) setPath(path string) {
	c.Path = path
	for _, sub := range c.Subcommands {
		sub.setPath(path + " " + sub.names[0])
	}
}
