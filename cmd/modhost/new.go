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
	Path string `arg:"" help:"A new or empty folder. The mod is named after it."`
	Lang string `required:"" enum:"${templates}" placeholder:"LANGUAGE" help:"One of ${templates}. A data mod has JSON files and no code."`
}

func (n *newCommand) Run(c *console) error {
	if n.Path == "" {
		return wrongCallf("name a folder for the new mod")
	}
	id, err := scaffold.Write(n.Path, n.Lang)
	if err != nil {
		return wrongCall{err}
	}
	c.setResult(struct{ Mod, Dir string }{id, n.Path})
	dir := shellWord(n.Path)
	fmt.Fprintf(c.out, "Made the mod %s. Next:\n\n", id)
	if n.Lang != "data" {
		fmt.Fprintf(c.out, "  modhost build %s\n", dir)
	}
	fmt.Fprintf(c.out, "  modhost test %s\n  modhost dev %[1]s\n", dir)
	return nil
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
