package command

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/rights"
	"github.com/modhost/modhost/schema"
)

// maxParts bounds a command's subcommands at every depth, and each list of aliases, arguments or choices.
const maxParts = 256

// maxName is in letters. As a regular expression, the bound would cost every start a megabyte.
const maxName = 32

var (
	notName = regexp.MustCompile(`[^\pL\pN_-]+`)
	keyForm = regexp.MustCompile(`^\w+(\.\w+)+$`)
)

// Events finds the event that a mod's file names. It returns neither if an error on record explains why there is none.
type Events func(name string, author *pack.Mod) (*schema.Schema, error)

type compiler struct {
	pack.CommandFile
	assets   *pack.Assets
	events   Events
	restrict rights.Patterns
	problems *problem.List
	parts    int
}

// Compile reads the commands of all mods, and records what is wrong with them. Restrict is that of the [rights.Policy].
func Compile(assets *pack.Assets, events Events, restrict rights.Patterns, problems *problem.List) *Table {
	var entries []entry
	for _, source := range assets.CommandFiles() {
		var f file
		if !(&jsonc.Decoder{Problems: problems}).Decode(source.Tree, &f) {
			continue
		}
		c := compiler{CommandFile: source, assets: assets, events: events, restrict: restrict, problems: problems}
		above := &Command{Permission: strings.ToLower(notName.ReplaceAllString(source.Mod.Manifest.Name, "_") + "." + source.Name)}
		entries = append(entries, entry{c.command(source.Name, &f, source.Tree, above), source})
	}
	return newTable(entries, assets.Mods[0], problems)
}

func (c *compiler) command(name string, f *file, node *jsonc.Node, above *Command) *Command {
	cmd := &Command{
		Help: f.Help, Permission: cmp.Or(strings.ToLower(f.Permission), above.Permission),
		Everyone: *cmp.Or(f.Everyone, new(above.Everyone && f.Permission == "")), PlayersOnly: *cmp.Or(f.PlayersOnly, &above.PlayersOnly),
		names: []string{c.name(name, node)},
	}
	if c.parts++; c.parts > maxParts || len(f.Aliases) > maxParts || len(f.Arguments) > maxParts {
		c.problems.Errorf(c.Tree.Place, "a command has at most %d subcommands, aliases and arguments; split it up", maxParts)
		return cmd
	}
	for _, alias := range f.Aliases {
		cmd.names = append(cmd.names, c.name(alias, node.Nearest("Aliases")))
	}
	if f.Permission != "" && !rights.IsPermission(f.Permission) {
		c.problems.Errorf(node.Nearest("Permission").Place, "Permission must %s", rights.PermissionRule)
	}
	if keyForm.MatchString(f.Help) {
		if _, err := c.assets.Resolve(pack.KindPhrase, f.Help); err != nil {
			c.problems.Warnf(node.Nearest("Help").Place, "Help will be shown as it is: %v", err)
		}
	}
	if f.Event != "" {
		c.event(cmd, f, node)
	} else if len(f.Subcommands) == 0 || f.Arguments != nil || f.Fields != nil {
		c.problems.Errorf(node.Place, `the command %q needs an "Event" to send: the name of one that the mod declares`, name)
	}
	c.subcommands(cmd, f, node)
	return cmd
}

func (c *compiler) name(written string, node *jsonc.Node) string {
	if length := utf8.RuneCountInString(written); length < 1 || length > maxName || notName.MatchString(written) {
		c.problems.Errorf(node.Place, "%q cannot name a command; use 1 to %d letters, digits, _ and -", written, maxName)
	}
	return strings.ToLower(written)
}

func (c *compiler) subcommands(cmd *Command, f *file, node *jsonc.Node) {
	taken := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(f.Subcommands)) {
		at := node.Nearest("Subcommands", name)
		sub := c.command(name, cmp.Or(f.Subcommands[name], &file{}), at, cmd)
		for _, word := range sub.names {
			if taken[word] {
				c.problems.Errorf(at.Place, "%q names two subcommands; rename one", word)
			}
			taken[word] = true
		}
		if cmd.Subcommands = append(cmd.Subcommands, sub); c.parts > maxParts {
			return
		}
	}
}

func (c *compiler) event(cmd *Command, f *file, node *jsonc.Node) {
	at := node.Nearest("Event").Place
	event, err := c.events(f.Event, c.Mod)
	switch {
	case err != nil:
		c.problems.Errorf(at, "%v", err)
		return
	case event == nil:
		return
	case event.FromClients && !cmd.Everyone:
		c.problems.Errorf(at, "any client may send %s, and so do without the permission; give the command an event that clients may not send", event.Name)
	case event.FromClients && c.restrict.Cover(cmd.Permission):
		c.problems.Errorf(at, "any client may send %s, and so do without the permission %s; take that out of Restrict in the configuration, "+
			"or give the command an event that clients may not send", event.Name, cmd.Permission)
	case event.FromClients:
		c.problems.Warnf(at, "any client may send %s, with values that the command would refuse; check them in its handler", event.Name)
	}
	cmd.Event, cmd.start = event, slices.Clone(event.Default)
	if f.Fields != nil {
		decoder := c.assets.Decoder(c.Mod)
		decoder.Unknown = jsonc.RejectUnknown
		decoder.Row(f.Fields, event, cmd.start)
	}
	c.arguments(cmd, f, node)
}
