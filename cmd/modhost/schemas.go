package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/scenario"
)

type schemasCommand struct {
	Folder string `arg:"" optional:"" default:"schemas" help:"Where to write them. The default is schemas."`
}

// writtenSchema is a schema's file, and the pattern of the files that it describes.
type writtenSchema struct{ File, Describes string }

func (s *schemasCommand) Run(c *console) error {
	schemas := pack.JSONSchemas()
	schemas["config"], schemas["scenario"] = game.ConfigSchema(), scenario.Schema()
	patterns := map[string]string{"manifest": "manifest.json", "config": game.ConfigName, "scenario": "**/tests/*.json"}
	schemas["command"], patterns["command"] = command.Schema(), "**/"+pack.CommandsFolder+"/**/*.json"
	for _, kind := range pack.ReadAssets(nil, &problem.List{}).Kinds() {
		patterns[strings.ToLower(kind.Name)] = "**/" + kind.Folder + "/**/*.json"
	}
	if err := os.MkdirAll(s.Folder, 0o777); err != nil {
		return wrongCallf("cannot make the folder %q: %w", s.Folder, jsonc.Cause(err))
	}
	var written []writtenSchema
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		file := filepath.Join(s.Folder, name+".schema.json")
		if err := os.WriteFile(file, schemas[name], 0o666); err != nil {
			return wrongCallf("cannot write %s: %w", file, jsonc.Cause(err))
		}
		written = append(written, writtenSchema{file, patterns[name]})
	}
	c.setResult(struct{ Schemas []writtenSchema }{written})
	fmt.Fprintf(c.out, "Wrote %d schemas to %s. For VS Code, put this in .vscode/settings.json in the current folder:\n\n%s\n",
		len(written), s.Folder, editorSettings(written))
	return nil
}

func editorSettings(written []writtenSchema) string {
	var entries []string
	for _, w := range written {
		url := filepath.ToSlash(w.File)
		if filepath.IsAbs(w.File) {
			url = "file:///" + strings.TrimPrefix(url, "/")
		} else {
			url = "./" + url
		}
		entry, _ := json.Marshal(map[string]any{"fileMatch": []string{w.Describes}, "url": url}) // it holds only text
		entries = append(entries, "  "+string(entry))
	}
	return "{\"json.schemas\": [\n" + strings.Join(entries, ",\n") + "\n]}"
}
