package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/modhost/modhost/internal/scaffold"
)

type newCommand struct {
	Path string  `arg:"" help:"A new or empty folder. The mod is named after it."`
	Lang *string `xor:"what" enum:"${templates}" placeholder:"LANGUAGE" help:"One of ${templates}. A data mod has JSON files and no code."`
	Game bool    `xor:"what" help:"Write the shipped game, a directory of five mods, in place of one mod."`
}

func (n *newCommand) Run(c *console) error {
	if n.Path == "" {
		return wrongCallf("name a new folder")
	}
	if n.Lang == nil {
		return n.writeGame(c)
	}
	id, err := scaffold.Write(n.Path, *n.Lang)
	if err != nil {
		return wrongCall{err}
	}
	c.setResult(struct{ Mod, Dir string }{id, n.Path})
	n.suggest(c, "Made the mod "+id, *n.Lang != "data")
	return nil
}

func (n *newCommand) writeGame(c *console) error {
	if !n.Game {
		return wrongCallf("give --lang, with one of %s; or give --game", strings.Join(scaffold.Languages(), ", "))
	}
	mods, err := scaffold.WriteGame(n.Path)
	if err != nil {
		return wrongCall{err}
	}
	c.setResult(struct {
		Mods []string
		Dir  string
	}{mods, n.Path})
	n.suggest(c, "Wrote the game: "+strings.Join(mods, ", "), true)
	return nil
}

func (n *newCommand) suggest(c *console, done string, hasCode bool) {
	dir := shellWord(n.Path)
	fmt.Fprintf(c.out, "%s. Next:\n\n", done)
	if hasCode {
		fmt.Fprintf(c.out, "  modhost build %s\n", dir)
	}
	fmt.Fprintf(c.out, "  modhost test %s\n  modhost dev %[1]s\n", dir)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:+-]+$`)

// shellWord spells a path so that it can be pasted into a shell as one argument.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case plainWord.MatchString(filepath.ToSlash(path)):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
