package bindgen_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/bindgen"
	"github.com/modhost/modhost/schema"
)

// A C mod gets a header with the types of the mod that it depends on.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	energy, _ := schema.Of("Energy", struct{ Value, Max float32 }{})
	magic := bindgen.Mod{ID: "acme:magic", Version: "1.0.0", Types: []bindgen.Type{{Schema: energy, Role: abi.RoleComponent}}}
	result, err := bindgen.Write(dir, "c", []bindgen.Mod{magic})
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range result.Files {
		fmt.Println(filepath.Base(file))
	}
	// Output: deps.h
}
