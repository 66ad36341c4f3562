// Command modhost builds, checks, tests and runs mods. It holds only flags and
// printing, a file for each command; docs/commands.md is its manual.
package main

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/modhost/modhost/internal/bindgen"
	"github.com/modhost/modhost/internal/scaffold"
)

// commands is the command line. Each command has a method Run(*console) error.
type commands struct {
	JSON      bool        `name:"json" help:"Print one JSON object, and nothing else, to standard output."`
	LogFormat string      `enum:"text,json" default:"text" env:"MODHOST_LOG_FORMAT" help:"How logs are written to standard error: text, or json with an object a line."`
	Version   versionFlag `help:"Print the version, and which engines this build has."`

	New     newCommand     `cmd:"" help:"Write a working mod, with a test and its SDK, or the shipped game."`
	Build   buildCommand   `cmd:"" help:"Build each mod that has a Build setting."`
	Gen     genCommand     `cmd:"" help:"Write typed bindings for the types of a mod's dependencies."`
	Check   checkCommand   `cmd:"" help:"Load everything, run no tick, and list every problem."`
	Test    testCommand    `cmd:"" help:"Run the scenarios in each mod's tests folder."`
	Pack    packCommand    `cmd:"" help:"Write the zip that an operator drops into a mods directory. Builds nothing."`
	Dev     devCommand     `cmd:"" help:"Build and serve a throwaway world, and rebuild and reload on each change."`
	Run     runCommand     `cmd:"" help:"Serve a world in real time. Builds nothing."`
	Ctl     ctlCommand     `cmd:"" help:"Inspect and control a running host."`
	Sim     simCommand     `cmd:"" help:"Run a number of ticks at full speed, and print the world's hash."`
	World   worldCommand   `cmd:"" help:"Inspect, export, restore, purge or rehearse a saved world."`
	Replay  replayCommand  `cmd:"" help:"Run a recording again and name the first tick that differs, or run the call in a fault file."`
	Bots    botsCommand    `cmd:"" help:"Connect simulated players to a server."`
	Conform conformCommand `cmd:"" help:"Check an SDK, by running its build of the conformance mod."`
	Schemas schemasCommand `cmd:"" help:"Write JSON Schemas, which give editors completion in mods' files."`

	Completion completionCommand `cmd:"" help:"Print the script that makes bash, zsh or fish complete this command."`
}

func main() {
	args := os.Args[1:]
	c := newConsole(asksForJSON(args))
	c.watchSignals()
	c.exit(execute(c, args))
}

func execute(c *console, args []string) error {
	help := os.Stdout
	if c.json {
		help = os.Stderr
	}
	var line commands
	parser := kong.Must(&line,
		kong.Name("modhost"),
		kong.Description("A game-server core that runs sandboxed WebAssembly mods."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"templates": strings.Join(scaffold.Languages(), ", "), "bindings": strings.Join(bindgen.Languages(), ", ")},
		kong.Writers(help, os.Stderr),
		kong.Bind(c),
		kong.Exit(func(int) { c.exit(nil) }), // only --help, --version and completions get here
	)
	if len(args) > 0 && args[0] == completeWord {
		complete(parser)
	}
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	}
	call, err := parser.Parse(args)
	if err != nil {
		return explainCall(err, args)
	}
	if line.LogFormat == "json" {
		c.logAsJSON()
	}
	return call.Run()
}

// asksForJSON looks ahead of the parser, since a call that does not parse is owed its JSON too.
func asksForJSON(args []string) (asks bool) {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	for _, arg := range args {
		if name, value, hasValue := strings.Cut(arg, "="); name == "--json" {
			yes, _ := strconv.ParseBool(value)
			asks = !hasValue || yes || strings.EqualFold(value, "yes")
		}
	}
	return asks
}
