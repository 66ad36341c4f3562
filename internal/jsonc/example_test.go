package jsonc_test

import (
	"fmt"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

func Example() {
	var problems problem.List
	tree := jsonc.Parse("wolf.json", []byte(`{
		// Comments, any letter case and trailing commas are fine.
		"name": "Fang",
		"Sped": 3,
	}`), &problems)

	var wolf struct {
		Name  string
		Speed int
	}
	(&jsonc.Decoder{Problems: &problems}).Decode(tree, &wolf)
	fmt.Println(wolf.Name)
	fmt.Println(problems.Err())
	// Output:
	// Fang
	// wolf.json:4: unknown key "Sped"; did you mean "Speed"?
}
