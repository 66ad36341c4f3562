package problem_test

import (
	"fmt"
	"slices"

	"github.com/modhost/modhost/internal/problem"
)

func Example() {
	var problems problem.List
	hint := problems.Hint("Poisn", slices.Values([]string{"Fire", "Poison"}))
	problems.Errorf(problem.Place{File: "Chill.json", Line: 7}, "unknown damage cause %q%s", "Poisn", hint)
	problems.Warnf(problem.Place{File: "Chill.json", Line: 2}, "Duration is 0")
	fmt.Println(problems.Err())
	// Output: Chill.json:7: unknown damage cause "Poisn"; did you mean "Poison"?
}
