package suite_test

import (
	"fmt"
	"log"

	"github.com/modhost/modhost/internal/conformance/suite"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/tiny"
)

// A mod that is not the conformance mod passes no part.
func Example() {
	report, err := suite.Run(tiny.Mod("rest", tiny.Nothing), []sandbox.Engine{sandbox.Wazero()}, "")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Engines, report.Passed, report.Failed == len(report.Parts))
	// Output: [wazero] 0 true
}
