package main

import (
	"embed"
	"fmt"

	"github.com/alecthomas/kong"
	predict "github.com/posener/complete"
	"github.com/willabides/kongplete"

	"github.com/modhost/modhost/internal/bindgen"
)

// The scripts leave paths to the shell, which knows its own quoting.
//
//go:embed completions
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of bash, zsh, fish."`
}

func (k *completionCommand) Run(c *console) error {
	script, err := completionScripts.ReadFile("completions/modhost." + k.Shell)
	if err != nil {
		return err
	}
	c.setResult(struct{ Script string }{string(script)})
	fmt.Fprintf(c.out, "%s", script)
	return nil
}

// completeWord is the first argument with which those scripts call.
const completeWord = "__complete"

// complete prints the words that can end the line in COMP_LINE, and exits. Without that variable, it returns.
func complete(parser *kong.Kong) {
	kongplete.Complete(parser,
		kongplete.WithPredictor("engine", predict.PredictSet("wazero", "wasmtime")),
		kongplete.WithPredictor("bindings", predict.PredictSet(bindgen.Languages()...)))
}
