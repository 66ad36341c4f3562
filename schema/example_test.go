package schema_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/modhost/modhost/schema"
)

// A schema describes a struct by the names of its fields, so that a row can be read without the struct.
func Example() {
	type Wolf struct {
		Hunger float32
		Tame   bool
		Prey   schema.Entity
	}
	s, err := schema.Of("Wolf", Wolf{Hunger: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, field := range s.Fields {
		fmt.Println(field.Name, field.TypeName(), "at", field.Offset)
	}

	// A mod may hand back any bytes.
	row := slices.Clone(s.Default)
	tame, _ := s.Field("Tame")
	tame.In(row)[0] = 200
	s.Sanitize(row)
	fmt.Println(s.Equal(row, schema.Bytes(&Wolf{Hunger: 1, Tame: true})))
	// Output:
	// Hunger float32 at 0
	// Tame bool at 4
	// Prey entity at 8
	// true
}
