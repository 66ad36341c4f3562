// Command go is the mod that docs/sdk-conformance.md specifies, in Go.
// The suite's expected values are taken from it.
package main

import (
	"math"

	"github.com/modhost/modhost/sdk/go/mod"
)

func main() {}

func init() {
	declareFields()
	declareViews()
	declareQueries()
	declareSchedule()
	declareRandom()
	declareEntities()
	declareEvents()
	declareFlood()
	declareSerial()
	declareLookups()
	declareSpatial()
	declareAssets()
	declareEffects()
	declareStats()
	declareConditions()
	declareBuiltins()
	declareFaults()
	declareHandling()
	declareClients()
	declareTables()
	declareTerrain()
}

// sum is a field that values are folded into.
type sum uint64

func (s *sum) fold(values ...uint64) {
	for _, v := range values {
		*s = *s*1000003 + sum(v)
	}
}

func (s *sum) flags(values ...bool) {
	for _, v := range values {
		if v {
			s.fold(1)
		} else {
			s.fold(0)
		}
	}
}

func (s *sum) floats(values ...float64) {
	for _, v := range values {
		s.fold(math.Float64bits(v))
	}
}

func (s *sum) text(bytes []byte) { numbers(s, bytes) }

// present folds whether something is there, and returns that.
func (s *sum) present(found bool) bool {
	s.flags(found)
	return found
}

func numbers[T ~uint8 | ~uint64](s *sum, list []T) {
	s.fold(uint64(len(list)))
	for _, v := range list {
		s.fold(uint64(v))
	}
}

var (
	venom   = mod.Effect("Venom")
	stamina = mod.Stat("Stamina")
	marked  = mod.Tag("Marked")
	edible  = mod.Pattern("Edible")
)
