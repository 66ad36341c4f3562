// Package seeded makes a test binary's property tests repeatable. Import it for
// that effect alone; -rapid.seed=0 on the command line still explores at random.
package seeded

import (
	"errors"
	"flag"

	_ "pgregory.net/rapid" // registers the flags
)

func init() {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
}
