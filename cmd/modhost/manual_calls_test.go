package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/modhost/modhost/internal/bindgen"
	"github.com/modhost/modhost/internal/scaffold"
	"github.com/modhost/modhost/internal/testkit"
)

var (
	callOfModhost = regexp.MustCompile(`^(?:modhost|go run \./cmd/modhost) (.*)`)
	longFlag      = regexp.MustCompile(`(?:^|[ \[])--([a-z][a-z-]*)`)
	commandWord   = regexp.MustCompile(`^[a-z]+$`)
)

func newParser() *kong.Kong {
	return kong.Must(&commands{}, kong.Vars{"templates": strings.Join(scaffold.Languages(), ","), "bindings": strings.Join(bindgen.Languages(), ",")})
}

func TestTheManualsCommandLinesParse(t *testing.T) {
	for _, page := range testkit.Manual(t, "../..") {
		for _, line := range page.Commands() {
			// These flags print their answer, and exit, as they are parsed.
			if call := callOfModhost.FindStringSubmatch(line); call != nil && !strings.Contains(line, "--version") && !strings.Contains(line, "--help") {
				if _, err := newParser().Parse(strings.Fields(call[1])); err != nil {
					t.Errorf("%s: %s: %v", page.Path, line, err)
				}
			}
		}
	}
}

func TestTheManualsTextNamesRealCommandsAndFlags(t *testing.T) {
	root := newParser().Model.Node
	for _, page := range testkit.Manual(t, "../..") {
		for _, span := range page.Spans {
			command := root
			if call := callOfModhost.FindStringSubmatch(span); call != nil {
				command = commandOf(root, strings.Fields(call[1]))
			} else if !strings.HasPrefix(span, "--") || page.Path == "../../docs/performance.md" { // which has the benchmarks' flags
				continue
			}
			if command == nil {
				t.Errorf("%s: %s is no command", page.Path, span)
				continue
			}
			for _, flag := range longFlag.FindAllStringSubmatch(span, -1) {
				if !slices.Contains(flagsUnder(command), flag[1]) {
					t.Errorf("%s: %s: there is no such flag as --%s", page.Path, span, flag[1])
				}
			}
		}
	}
}

func TestTheManualNamesEveryFlag(t *testing.T) {
	named := map[string]bool{"help": true}
	for _, page := range testkit.Manual(t, "../..") {
		for _, flag := range longFlag.FindAllStringSubmatch(strings.Join(page.Spans, " "), -1) {
			named[flag[1]] = true
		}
	}
	for _, flag := range flagsUnder(newParser().Model.Node) {
		if !named[flag] {
			named[flag] = true
			t.Errorf("no page names --%s", flag)
		}
	}
}

// commandOf follows words down from a command, and returns nil if one that should name a subcommand does not.
func commandOf(command *kong.Node, words []string) *kong.Node {
	if len(words) == 0 || len(command.Children) == 0 || !commandWord.MatchString(words[0]) || words[0] == "help" {
		return command
	}
	for _, child := range command.Children {
		if child.Name == words[0] {
			return commandOf(child, words[1:])
		}
	}
	return nil
}

// flagsUnder lists the flags that a command, or any of its subcommands, takes.
func flagsUnder(command *kong.Node) (names []string) {
	for _, flag := range slices.Concat(command.AllFlags(false)...) {
		names = append(names, flag.Name)
	}
	for _, child := range command.Children {
		names = append(names, flagsUnder(child)...)
	}
	return names
}
