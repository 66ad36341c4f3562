package game

import (
	"fmt"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/chat"
	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/rights"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
)

var (
	defaultChat  = chat.Config{Limits: chat.Limits{LinesPerSecond: 2, Burst: 10}, BanAddresses: true}
	chatCeilings = chat.Limits{LinesPerSecond: 10_000, Burst: 10_000}
)

func checkChat(c *chat.Config, tree *jsonc.Node, problems *problem.List) {
	c.Check(tree.Nearest("Chat"), problems)
	checkBounds("Chat", c.Limits, chat.Limits{}, chatCeilings, tree, problems)
}

// commandEvent lets a command's file name only an event that its mod could send.
func (g *Game) commandEvent(name string, author *pack.Mod) (*schema.Schema, error) {
	if author == g.Assets.Mods[0] {
		return chat.BuiltIn(name), nil
	}
	typ, err := g.FindType(name, ecs.RoleEvent, author)
	switch {
	case err != nil && author.Incomplete():
		return nil, nil
	case err != nil:
		return nil, err
	case typ.Spec().ReadOnly && typ.Spec().Owner.Name != author.ID:
		return nil, fmt.Errorf("%s is read-only, so only its owner's commands may send it", typ.Name())
	}
	return typ.Schema(), nil
}

func (g *Game) compileCommands() {
	g.Online.compiled = command.Compile(g.Assets, g.commandEvent, g.Config.Chat.Restrict, g.problems)
}

// serveChat runs between ticks, once the world has the mods whose commands were compiled.
func (g *Game) serveChat() {
	g.Online.Chat.Content = chat.Content{Config: g.Config.Chat, Commands: g.Online.compiled, Assets: g.Assets, Name: g.Name}
}

// terminalLine carries its replies back, which a recording leaves out.
type terminalLine struct {
	Line    string
	replies *[]string
}

var terminalInput = DefineInput("Command", func(g *Game, in terminalLine) error {
	g.Runtime.RenewBudgets()
	replies, err := g.Online.Chat.Command(in.Line)
	if in.replies != nil {
		*in.replies = replies
	}
	return err
})

// Command runs a line for the terminal, between ticks. See [chat.Service.Command].
func (g *Game) Command(line string) (replies []string, err error) {
	err = terminalInput.Apply(g, terminalLine{line, &replies})
	return replies, err
}

func rightsPart() Part {
	return Part{
		Name:    "rights",
		Capture: func(g *Game) save.Capture { return g.Online.Chat.Ledger.Capture() },
		Load:    func(g *Game, r save.Reader) error { return g.Online.Chat.Ledger.Load(r) },
		Export: func(r save.Reader, _ func(schema.Asset) string, emit func(any) error) error {
			saved, err := rights.Read(r)
			if err != nil || !saved.AllowListOnly && len(saved.Players) == 0 {
				return err
			}
			return emit(saved)
		},
	}
}
