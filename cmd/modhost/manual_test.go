package main

import (
	"os"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/bindgen"
	"github.com/modhost/modhost/internal/scaffold"
	"github.com/modhost/modhost/internal/testkit"
)

func TestTheManualNamesEveryCommandAndLanguage(t *testing.T) {
	page, err := os.ReadFile("../../docs/commands.md")
	testkit.Must(t, err)
	table, _, _ := strings.Cut(string(page), "\n## ")
	for _, command := range newParser().Model.Children {
		if !strings.Contains(table, "`"+command.Name+" ") {
			t.Errorf("the table of commands lacks %s", command.Name)
		}
	}
	for command, languages := range map[string][]string{"new": scaffold.Languages(), "gen": bindgen.Languages()} {
		_, section, _ := strings.Cut(strings.ToLower(string(page)), "\n## "+command+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		for _, language := range languages {
			if !strings.Contains(section, "`"+language+"`") && !strings.Contains(section, "| "+language+" |") {
				t.Errorf("the section on %s lacks %s", command, language)
			}
		}
	}
}
