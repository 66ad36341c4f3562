package main

import (
	"cmp"
	"errors"
	"os"
	"regexp"

	"github.com/alecthomas/kong"
)

var negativeNumberAsFlag = regexp.MustCompile(`^unknown flag -[0-9.]`)

// explainCall says what to do about a command line that does not parse.
func explainCall(err error, args []string) error {
	failure, isParse := errors.AsType[*kong.ParseError](err)
	switch {
	case !isParse || failure.Context == nil:
		return wrongCall{err}
	case len(args) == 0:
		failure.Context.Stdout = os.Stderr
		_ = failure.Context.PrintUsage(false) // the error below is enough without it
		return wrongCallf("name a command")
	case negativeNumberAsFlag.MatchString(err.Error()):
		return wrongCallf("a negative number reads as a flag; put -- before it")
	}
	command := cmp.Or(failure.Context.Selected(), failure.Context.Model.Node)
	return wrongCallf("%w; see `%s --help`", err, command.FullPath())
}
