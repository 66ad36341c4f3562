// A guest that links the heavier parts of Go's standard library.
package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"text/template"
)

func main() {}

//go:wasmexport run
func run(hits uint32) uint32 {
	var creature map[string]any
	if err := json.Unmarshal(fmt.Appendf(nil, `{"Name": "wolf", "Hits": %d}`, hits), &creature); err != nil {
		panic(err)
	}
	var line strings.Builder
	if err := template.Must(template.New("").Parse("{{.Name}} took {{.Hits}}")).Execute(&line, creature); err != nil {
		panic(err)
	}
	fmt.Println(regexp.MustCompile(`\d+`).ReplaceAllString(line.String(), "$0 hits"))
	return 0
}
