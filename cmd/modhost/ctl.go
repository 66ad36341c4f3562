package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/modhost/modhost/internal/inspector"
	"github.com/modhost/modhost/internal/operator"
	"github.com/modhost/modhost/internal/problem"
)

type entityArg struct {
	Entity string `arg:"" help:"A handle such as 12v1, or the name of a player who is online."`
}

// ctlCommand names each subcommand as the inspector's API names its call.
type ctlCommand struct {
	At    string `placeholder:"PORT|ADDR|LINK" env:"MODHOST_AT" help:"Which host. The default is the only one that you have running on this machine."`
	World string `placeholder:"NAME" help:"Which of its worlds, unless --at is a link. The default is the first."`

	Link     struct{} `cmd:"" help:"Print the inspector's link, with its secret."`
	Status   struct{} `cmd:"" help:"Show the tick, and how much the world holds."`
	Lag      struct{} `cmd:"" help:"Measure time, fuel and memory by mod and system, for a second."`
	Network  struct{} `cmd:"" help:"List the players, and measure bandwidth by client and component, for a second."`
	Problems struct{} `cmd:"" help:"List build and reload errors, quarantines, and faults with their stacks."`
	Catalog  struct{} `cmd:"" help:"List the components, prefabs, effects and tags."`
	Logs     struct {
		Mod string `arg:"" optional:"" help:"A mod's id, or host."`
	} `cmd:"" help:"Print the latest lines of the log."`
	Find struct {
		Components []string `arg:"" optional:"" help:"Components that they have."`
		Tag        string   `help:"A tag that they have."`
		Effect     string   `help:"An effect that they have."`
		Offset     int      `placeholder:"N" help:"How many to skip."`
		Limit      int      `placeholder:"N" help:"How many to list. The default is 50."`
	} `cmd:"" help:"Search for entities."`
	Show entityArg `cmd:"" help:"Show an entity's components, effects and stats, or for \"world\", the resources."`

	Pause  struct{} `cmd:"" help:"Stop the tick. Clients stay connected."`
	Resume struct{} `cmd:"" help:"Let the tick run again."`
	Step   struct {
		Ticks int `arg:"" optional:"" help:"The default is 1."`
	} `cmd:"" help:"Pause, and run some ticks."`
	Spawn struct {
		Prefab     string `arg:"" optional:""`
		Components string `placeholder:"JSON" help:"Components as a prefab's file gives them, such as '{\"Position\": [1, 0, 2]}'."`
	} `cmd:"" help:"Spawn a prefab, components, or both."`
	Despawn entityArg `cmd:"" help:"Remove an entity."`
	Set     struct {
		entityArg
		Field string `arg:"" help:"Such as Position.X, or a whole component."`
		Value string `arg:"" help:"JSON, or a bare text, asset or entity. null removes a whole component."`
	} `cmd:"" help:"Change a field, or add or remove a component."`
	Stat struct {
		entityArg
		Stat  string  `arg:""`
		Value float64 `arg:""`
	} `cmd:"" help:"Set a stat."`
	Apply struct {
		entityArg
		Effect    string   `arg:""`
		Caster    string   `placeholder:"ENTITY" help:"Who is credited with it."`
		Duration  *float64 `placeholder:"SECONDS" help:"In place of the effect's own."`
		Magnitude *float64 `placeholder:"X" help:"Scales its amounts."`
	} `cmd:"" help:"Apply an effect, or say why it is refused."`
	Remove struct {
		entityArg
		Effect string `arg:""`
	} `cmd:"" help:"Remove an effect."`
	Lift struct {
		Mod string `arg:"" help:"Its id."`
	} `cmd:"" help:"Lift one mod's quarantine."`
	Reload  struct{} `cmd:"" help:"Load the mods directory again. Mods reload together, and nothing is built."`
	Save    struct{} `cmd:"" help:"Save the world now."`
	Command struct {
		Words []string `arg:"" help:"Such as: kick Ada"`
	} `cmd:"" help:"Run a text command, as the host's own terminal would."`
}

// ctlPatience is long enough for a reload that compiles.
const ctlPatience = 5 * time.Minute

func (ctl *ctlCommand) Run(c *console, parsed *kong.Context) error {
	client, err := findHost(ctl.At, ctl.World)
	if err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(context.Background(), ctlPatience)
	defer stop()
	r := remote{ctx, c, client, parsed.Selected().Name}
	c.begin("waiting for the host")
	switch r.call {
	case "link":
		c.setResult(struct{ Link string }{client.Link()})
		fmt.Fprintln(c.out, client.Link())
		return nil
	case "status":
		return ask(r, nil, printStatus)
	case "lag":
		return measure(r, printLag)
	case "network":
		return measure(r, printNetwork)
	case "problems":
		return ask(r, nil, printProblems)
	case "catalog":
		return ask(r, nil, printCatalog)
	case "logs":
		return ask(r, inspector.LogRequest{Source: ctl.Logs.Mod}, printLogs)
	case "find":
		return ask(r, inspector.Search(ctl.Find), printFound)
	case "show":
		return ask(r, ctl.Show, printEntity)
	}
	request, err := ctl.control(r.call)
	if err != nil {
		return err
	}
	return ask(r, request, func(p *page, outcome operator.Outcome) { p.block("", outcome.Message) })
}

// control returns the request of a call that changes something.
func (ctl *ctlCommand) control(call string) (any, error) {
	switch call {
	case "spawn":
		request := operator.Spawning{Prefab: ctl.Spawn.Prefab}
		if err := json.Unmarshal([]byte(cmp.Or(ctl.Spawn.Components, "{}")), &request.Components); err != nil {
			return nil, wrongCallf("--components must be a JSON object: %w", err)
		}
		return request, nil
	case "set":
		// A mod's id may have dots of its own.
		owner := ctl.Set.Field[:strings.LastIndex(ctl.Set.Field, "/")+1]
		component, field, _ := strings.Cut(ctl.Set.Field[len(owner):], ".")
		return operator.Setting{Entity: ctl.Set.Entity, Component: owner + component, Field: field, Value: ctl.Set.Value}, nil
	case "command":
		return inspector.CommandLine{Line: strings.Join(ctl.Command.Words, " ")}, nil
	}
	// These have the same fields as their requests.
	return map[string]any{"step": ctl.Step, "despawn": ctl.Despawn, "stat": ctl.Stat, "apply": ctl.Apply, "remove": ctl.Remove, "lift": ctl.Lift}[call], nil
}

// remote is a call that is about to be made.
type remote struct {
	ctx    context.Context
	c      *console
	client inspector.Client
	call   string
}

func ask[Answer any](r remote, request any, show func(*page, Answer)) error {
	var answer Answer
	if err := r.client.Call(r.ctx, r.call, request, &answer); err != nil {
		return linesOf(err)
	}
	r.c.setResult(answer)
	p := newPage(r.c.out)
	show(p, answer)
	return p.Flush()
}

// measure asks twice, as the first call only starts the measuring.
func measure[Answer any](r remote, show func(*page, Answer)) error {
	if err := r.client.Call(r.ctx, r.call, nil, new(Answer)); err != nil {
		return err
	}
	time.Sleep(time.Second)
	return ask(r, nil, show)
}

// linesOf makes a problem of each line of the host's error.
func linesOf(err error) error {
	var problems problem.Error
	for line := range strings.SplitSeq(err.Error(), "\n") {
		problems = append(problems, problem.Problem{Message: line})
	}
	return problems
}
