package sandbox_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/tiny"
)

type deafHost struct{}

func (deafHost) Call(*sandbox.Instance, int, []uint32) (uint32, error) { return 0, nil }
func (deafHost) Log(string)                                            {}

// A call that would never return runs out of fuel.
func Example() {
	rt, err := sandbox.New(sandbox.Wazero(), sandbox.Config{
		Imports: []sandbox.Import{{Module: abi.ImportModule, Name: abi.ImportSubmit, Params: 2}},
		Entries: []string{abi.ExportRun},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	module, err := rt.Load(tiny.Mod("spin", tiny.Forever))
	if err != nil {
		log.Fatal(err)
	}
	budget := sandbox.Budget{Fuel: 1_000_000}
	instance, err := module.Instantiate(deafHost{}, 0, budget)
	if err != nil {
		log.Fatal(err)
	}
	defer instance.Close()

	_, _, err = instance.Call(0, 0, budget)
	fault, _ := errors.AsType[*sandbox.Fault](err)
	fmt.Println(fault.Reason)
	// Output: fuel
}
